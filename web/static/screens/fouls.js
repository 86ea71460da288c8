// Fouls called by players.

import { act } from "../core/actions.js";
import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { nameOf, state } from "../core/link.js";
import { t } from "../core/words.js";

// Any Z, owed or written, changes this. So does a throw, which may be the foul itself.
const playSoFar = ({ game } = state) =>
  game && [game.id, game.phase, game.current, game.throw?.id, game.players.map(({ rounds, owes }) => [rounds.length, owes])];

export function openFoul() {
  let player = state.game.current;
  const choose = ({ name, left }, index) => !left && button(name, () => (player = index), { "aria-pressed": player === index });
  const call = (reason, stray) => () => closeAfter(act({ type: "foul", player, reason, throw: stray }));
  const draw = () => {
    const { players, current, stray } = state.game;
    const takeBack = stray && (stray.passed || stray.player !== player);
    return [
      h("div.row.fill", { role: "group", "aria-label": t("players") }, players.map(choose)),
      h("p", h("b", t(player === current ? "foulNow" : "foulLater", nameOf(player)))),
      ["out_of_tray", "absent", "out_of_turn"].map((reason) => button(t(`reason.${reason}`), call(reason), { class: "zonk" })),
      takeBack && button(t("takeBackStray", nameOf(stray.player)), call("out_of_turn", stray.throw), { class: "zonk" }),
      takeBack && h("p.hint", t(stray.passed ? "snatchedHint" : "strayHint", nameOf(player), nameOf(stray.player))),
    ];
  };
  openDialog(t("foulTitle"), draw, { about: playSoFar });
}
