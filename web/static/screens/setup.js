// Starting a game: who sits where, and by which rules.

import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h, iconButton } from "../core/dom.js";
import { accept, post, redraw, request, state, toast } from "../core/link.js";
import { chosenRules, presetName, rulesForm } from "./rules.js";
import { t } from "../core/words.js";

export const MOST_PLAYERS = 6;
const FEWEST_PLAYERS = 2;
const LONGEST_NAME = 24;
const SUGGESTIONS = 8;

const start = async (body) => accept(await post("/api/games", body));

const stillPlaying = (game) => game?.players.filter((player) => !player.left).map((player) => player.name) ?? [];

export function rematch() {
  const players = stillPlaying(state.game);
  return players.length < FEWEST_PLAYERS ? openSetup() : start({ players, rules: state.game.rules });
}

/** Gives a function that draws a field for one name. `add` says whether the name was taken in. */
export function nameForm(label, add) {
  let typed = "";
  const submit = async (event) => {
    event?.preventDefault();
    const name = typed.trim();
    if (name && !(await add(name))) return false;
    typed = "";
    redraw();
    return true;
  };
  const oninput = ({ target }) => {
    typed = target.value;
    redraw();
  };
  const draw = () =>
    h(
      "form.entry",
      { onsubmit: submit },
      h("input", { value: typed, oninput, maxlength: LONGEST_NAME, placeholder: t("name"), "aria-label": t("name"), autocomplete: "off", autocapitalize: "words" }),
      button(label, null, { type: "submit" }),
    );
  return Object.assign(draw, { submit, pending: () => (typed.trim() ? 1 : 0) });
}

export async function openSetup() {
  const known = await request("GET", "/ui/setup");
  if (!known) return;
  const players = stillPlaying(state.game);
  let rules = structuredClone(state.game?.rules ?? known.presets.zonk);
  let houseRules = Boolean(state.game && !(state.game.preset && rules.odds));
  let preset = state.game?.preset ?? "zonk";
  let rollOff = true;
  const then = (change) => (event) => {
    change(event);
    redraw();
  };
  const seated = (name) => players.some((other) => other.toLowerCase() === name.toLowerCase());
  const adder = nameForm(t("add"), (name) => (seated(name) ? toast(t("alreadySeated", name)) : players.push(name)));
  const seat = (name, index) =>
    h(
      "li.entry",
      h("span.chip", { style: `--seat: var(--seat-${index})`, "aria-hidden": true }, index + 1),
      h("b.grow.name", name),
      iconButton("up", t("moveUp", name), then(() => players.splice(index - 1, 2, name, players[index - 1])), { disabled: index === 0 }),
      iconButton("close", t("remove", name), then(() => players.splice(index, 1))),
    );
  const choosePreset = (name) => {
    const choose = () => ([preset, rules, houseRules] = [name, structuredClone(known.presets[name]), false]);
    return button(presetName(name), then(choose), { class: "small", "aria-pressed": !houseRules && name === preset });
  };
  const begin = async () => {
    if (await adder.submit()) closeAfter(start({ players, rules: houseRules ? chosenRules(rules) : preset, first: rollOff ? undefined : 0 }));
  };
  openDialog(t("newGame"), () => {
    const room = players.length < MOST_PLAYERS;
    const suggestions = known.names.filter((name) => !seated(name)).slice(0, SUGGESTIONS);
    return [
      h("p.hint", t("seatOrder")),
      h("ol.lines", players.map(seat)),
      room && adder(),
      room && h("div.row", suggestions.map((name) => button(`+ ${name}`, then(() => players.push(name)), { class: "small" }))),
      h("h3", t("rules")),
      h(
        "div.row.fill",
        Object.keys(known.presets).map(choosePreset),
        button(t("houseRules"), then(() => (houseRules = true)), { class: "small", "aria-pressed": houseRules }),
      ),
      houseRules ? rulesForm(rules) : h("p.hint", t(`preset.${preset}`)),
      h("label.field", t("rollForFirst"), h("input", { type: "checkbox", checked: rollOff, onchange: then(({ target }) => (rollOff = target.checked)) })),
      state.game && state.game.phase !== "over" && h("p.hint", t("replaces")),
      button(t("start"), begin, { class: "bank big pinned", disabled: players.length + adder.pending() < FEWEST_PLAYERS }),
    ];
  });
}
