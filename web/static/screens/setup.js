// Starting a game: who sits where, and by which rules.

import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h, iconButton } from "../core/dom.js";
import { accept, post, request, state } from "../core/link.js";
import { toast } from "../core/toast.js";
import { t } from "../core/words.js";
import { isInvisible, MOST_PLAYERS, nameForm, sameName, SUGGESTIONS } from "./names.js";
import { rulesPicker } from "./rules.js";

const start = async (body) => accept(await post("/api/games", body));

const stillPlaying = (game) => game?.players.filter((player) => !player.left).map((player) => player.name) ?? [];

export function rematch() {
  const players = stillPlaying(state.game);
  return players.length ? start({ players, rules: state.game.rules, version: state.game.version }) : openSetup();
}

export async function openSetup() {
  const known = await request("GET", "/ui/setup");
  if (!known) return;
  const players = stillPlaying(state.game);
  const rules = rulesPicker(known.presets, state.game?.rules ?? known.presets.zonk);
  let rollOff = true;
  const seated = (name) => players.some((other) => sameName(other, name));
  const add = (name) => (isInvisible(name) ? toast(t("invisibleName")) : seated(name) ? toast(t("alreadySeated", name)) : players.push(name));
  const adder = nameForm(t("add"), add);
  const seat = (name, index) =>
    h(
      "li.entry",
      h("span.chip", { style: `--seat: var(--seat-${index})`, "aria-hidden": true }, index + 1),
      h("b.grow.name", name),
      iconButton("up", t("moveUp", name), () => players.splice(index - 1, 2, name, players[index - 1]), { disabled: index === 0 }),
      iconButton("close", t("remove", name), () => players.splice(index, 1)),
    );
  const begin = async () => {
    if (!(await adder.submit())) return;
    closeAfter(start({ players, rules: rules.chosen(), first: rollOff && players.length > 1 ? undefined : 0 }));
  };
  const draw = () => {
    const room = players.length < MOST_PLAYERS;
    const suggestion = (name) => button(`+ ${name}`, () => players.push(name), { class: "small", disabled: !room || seated(name) });
    return [
      // The names to tap come first and never move, so that they can be tapped in a row.
      h("div.row.suggestions", known.names.slice(0, SUGGESTIONS).map(suggestion)),
      room && adder(),
      h("p.hint", t(players.length === 1 ? "practiceHint" : "seatOrder")),
      h("ol.lines", players.map(seat)),
      h("h3", t("rules")),
      rules.draw(),
      players.length !== 1 && h("label.field", t("rollForFirst"), h("input", { type: "checkbox", checked: rollOff, oninput: ({ target }) => (rollOff = target.checked) })),
      state.game && state.game.phase !== "over" && h("p.hint", t("replaces")),
      button(t("start"), begin, { class: "bank big pinned", disabled: !players.length && !adder.pending() }),
    ];
  };
  openDialog(t("newGame"), draw, { about: () => state.game?.id });
}
