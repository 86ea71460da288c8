// The players of the game in play: away, leaving, returning and joining. Also renaming, which reaches into history.

import { act } from "../core/actions.js";
import { closeAfter, confirm, openDialog } from "../core/dialog.js";
import { button, h, icon } from "../core/dom.js";
import { peek, post, state } from "../core/link.js";
import { t } from "../core/words.js";
import { MOST_PLAYERS, nameField, nameForm, sameName, SUGGESTIONS } from "./names.js";

// A game started from the buttons has these names, and they mean someone else in each game.
const SEAT_NAME = /^Seat \d$/;

const present = (game) => game.players.filter((player) => !player.left);

export function openPlayers() {
  const join = nameForm(t("join"), (name) => act({ type: "join", name }));
  openDialog(t("players"), () => {
    const { game } = state;
    if (!game) return null;
    const running = game.phase !== "over";
    const room = present(game).length < MOST_PLAYERS && !game.last_round;
    const row = (player, number) =>
      h("li.entry", h("div.grow", nameButton(player.name, game.id)), running && (player.left ? room && returnButton(player) : presenceButtons(player, number)));
    return [h("ul.lines", game.players.map(row)), running && room && join(), h("p.hint", t("playersHint"))];
  });
}

const named = (label, name, onclick, props = {}) => button(t(label), onclick, { class: "small", "aria-label": `${t(label)}: ${name}`, ...props });

const returnButton = ({ name }) => named("return", name, () => act({ type: "join", name }));

function presenceButtons({ name, away }, player) {
  const leave = () => act({ type: "leave", player });
  const others = present(state.game).filter((other) => other.name !== name);
  const askFirst = () => confirm(t("leaveTitle", name), t("leavingEnds", others[0].name), t("leave"), leave);
  return others.length > 0 && [
    named("away", name, () => act({ type: "away", player, away: !away }), { "aria-pressed": away }),
    state.game.question?.kind !== "verdict" && named("leave", name, others.length > 1 ? leave : askFirst),
  ];
}

/** A name that a paired phone taps to change. */
export const nameButton = (name, gameId) =>
  state.me.paired
    ? h("button.rename", { onclick: () => openRename(name, gameId), "aria-label": t("renameTitle", name) }, h("bdi.name", name), icon("pencil"))
    : h("bdi.name", name);

async function openRename(from, gameId) {
  const game = SEAT_NAME.test(from) ? gameId : undefined;
  let typed = game ? "" : from;
  const others = ((await peek("/ui/setup"))?.names ?? []).filter((name) => name !== from && !SEAT_NAME.test(name));
  const set = (name) => (typed = name);
  const submit = (event) => {
    event.preventDefault();
    closeAfter(typed.trim() === from || post("/api/players/rename", { from, to: typed.trim(), game }));
  };
  openDialog(t("renameTitle", from), () => {
    const merging = !game && others.find((name) => sameName(name, typed));
    return [
      h("form.entry", { onsubmit: submit }, nameField(typed, set), button(t(merging ? "merge" : "save"), null, { type: "submit", class: "bank", disabled: !typed.trim() })),
      h("p.hint", merging ? t("mergeHint", from, merging) : t(game ? "renameSeatHint" : "renameHint")),
      h("div.row", others.slice(0, SUGGESTIONS).map((name) => button(name, () => set(name), { class: "small" }))),
    ];
  });
}
