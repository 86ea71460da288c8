// Putting things right: a die of the last throw, the dice set aside, or an entry on the sheet.

import { act } from "../core/actions.js";
import { closeAfter, closeDialog, openDialog } from "../core/dialog.js";
import { die, dieButton, draftDice, keypad } from "../core/dice.js";
import { button, h } from "../core/dom.js";
import { nameOf, state } from "../core/link.js";
import { toast } from "../core/toast.js";
import { t } from "../core/words.js";
import { picture } from "./pictures.js";

// Where cheating is allowed, the table lists no dice after a bank: beside the tally they would point at a pad.
let lastListed = null;

export function rememberThrow({ game } = state) {
  if (game?.throw?.dice.length) lastListed = { game: game.id, id: game.throw.id, dice: game.throw.thrown ?? game.throw.dice };
}

/** The throw whose dice are on the felt: one in doubt, one that waits for a die, or else the last. */
export function throwOnShow({ game } = state) {
  if (!game || game.closed) return null;
  const { question, turn, throw: last } = game;
  if (question?.dice.length) return { id: question.id, dice: question.dice, count: question.dice.length, picture: question.picture };
  if (turn.waiting) return { id: turn.waiting_id, dice: turn.waiting, count: turn.waiting.length };
  if (!last) return null;
  const remembered = lastListed?.game === game.id && lastListed.id === last.id;
  return { ...last, dice: remembered ? lastListed.dice : [] };
}

/** A challenged throw stands as it is, and so does one whose turn was found guilty. */
export function mayCorrect(game) {
  const { throw: last, question, paused, players } = game;
  if (!state.me.paired || !throwOnShow() || question?.kind === "verdict") return false;
  if (throwOnShow().id !== last?.id) return !paused;
  const ended = last.player !== game.current || !game.turn.points;
  return !players[last.player].left && !(ended && players[last.player].reasons.at(-1) === "cheating");
}

/** The dice of the throw on show. On a paired phone, a tap on one corrects it. */
export const correctableDice = (values) => values.map((value) => correctableDie(value, String(value)));

export const correctableDie = (value, label, props = {}) =>
  mayCorrect(state.game) ? dieButton(value, `${label}. ${t("correct")}`, () => openCorrection(value), props) : h("span", props, die(value, { "aria-label": label }));

function aboutThrow(title, draw) {
  const shown = throwOnShow();
  openDialog(title, () => draw(shown), { menu: true, about: () => [throwOnShow()?.id, throwOnShow()?.dice] });
}

/** The faces that one die of a throw can be changed to. */
function faces({ id, dice }, index) {
  const choose = (face) => {
    if (face === dice[index]) return closeDialog();
    closeAfter(act({ type: "correct", throw: id, dice: dice.map((value, at) => (at === index ? face : value)) }));
  };
  return keypad(choose, { current: dice[index] });
}

function openCorrection(value) {
  aboutThrow(t("correctTitle"), (shown) => [picture(shown.picture, t("lastThrow")), faces(shown, shown.dice.indexOf(value)), h("p.hint", t("openAct"))]);
}

/** A banked throw lies face down, so this shows every face that the phone saw, each with what it can become. */
export function openBankedCorrection() {
  if (!throwOnShow().dice.length) return openRetyping();
  const row = (shown) => (value) =>
    h("div.change", { role: "group", "aria-label": t("changeThe", value) }, h("p.hint", t("changeThe", value)), faces(shown, shown.dice.indexOf(value)));
  aboutThrow(t("correctBanked"), (shown) => [[...new Set(shown.dice)].map(row(shown)), h("p.hint", t("openAct"))]);
}

function diceForm(dice, room, hint, ready, submit) {
  const add = (face) => (dice.length === room ? toast(t("noRoom")) : dice.push(face));
  return [
    h("p.hint", hint),
    draftDice(dice, room),
    keypad(add, { repeats: true }),
    button(t("done"), () => closeAfter(submit()), { class: "bank big", disabled: !ready }),
  ];
}

export function openRetyping() {
  const dice = [];
  aboutThrow(t("correctLast"), ({ id, count, picture: seen }) => [
    picture(seen, t("lastThrow")),
    diceForm(dice, count, t("openAct"), dice.length === count, () => act({ type: "correct", throw: id, dice: [...dice] })),
  ]);
}

export function openHold() {
  const shown = state.game.throw;
  const dice = shown.dice.filter((_, index) => shown.scoring[index]);
  aboutThrow(t("hold"), () => diceForm(dice, shown.count, t("holdHint"), dice.length > 0, () => act({ type: "hold", dice: [...dice] })));
}

/** `entry` counts the player's own entries, and `row` the rounds of the sheet. */
export function openAmend(player, entry, row) {
  const written = () => state.game?.players[player]?.rounds[entry];
  const was = written();
  let typed = was === "Z" ? "" : String(was);
  const amend = (points) => (points === was ? closeDialog() : closeAfter(act({ type: "amend", player, round: entry, points })));
  const submit = (event) => {
    event.preventDefault();
    amend(Number(typed));
  };
  const oninput = ({ target }) => (typed = target.value);
  // The table judges the points, since its refusal is in the page's language and the browser's is not.
  const draw = () => [
    h(
      "form.entry",
      { onsubmit: submit, novalidate: true },
      h("input", { type: "number", inputmode: "numeric", step: 50, "aria-label": t("pointsLabel"), value: typed, oninput }),
      button(t("save"), null, { type: "submit", class: "bank" }),
    ),
    was !== "Z" && button(t("makeZ"), () => amend("Z"), { class: "zonk" }),
    h("p.hint", t("amendHint")),
  ];
  openDialog(t("amendTitle", nameOf(player), row + 1), draw, { about: () => [state.game?.id, written()] });
}
