// Dice told by hand: typed throws, typed holds and corrections.

import { closeAfter, closeDialog, openDialog } from "../core/dialog.js";
import { draftDice, keypad } from "../core/dice.js";
import { button, h } from "../core/dom.js";
import { picture } from "./judging.js";
import { act, redraw, state } from "../core/link.js";
import { t } from "../core/words.js";

let typed = { subject: "", dice: [] };
let refused = false;

/** The throw being typed. It is dropped when the game moves on without it. */
export function draft() {
  const subject = JSON.stringify([state.game.id, state.game.current, state.game.throw?.id, state.game.turn.dice_to_roll]);
  if (typed.subject !== subject) typed = { subject, dice: [] };
  return typed.dice;
}

export function throwKeypad(game) {
  const dice = draft();
  const send = async () => {
    refused = !(await act({ type: "roll", dice }));
    if (!refused) dice.length = 0;
    redraw();
  };
  const add = (face) => {
    if (dice.length >= game.turn.dice_to_roll) return;
    dice.push(face);
    if (dice.length === game.turn.dice_to_roll) send();
    else redraw();
  };
  return h(
    "div.stack",
    keypad(add),
    refused && dice.length === game.turn.dice_to_roll && button(t("sendAgain"), send),
  );
}

/** A dialog about the last throw, which closes if that is replaced meanwhile. */
function aboutThrow(title, draw) {
  const { id } = state.game.throw;
  openDialog(title, () => state.game.throw?.id === id && draw(state.game.throw));
}

function diceForm(dice, room, hint, ready, submit) {
  const add = (face) => {
    if (dice.length < room) dice.push(face);
    redraw();
  };
  return [
    h("p.hint", hint),
    draftDice(dice, room, redraw),
    keypad(add),
    button(t("done"), () => closeAfter(submit()), { class: "bank big", disabled: !ready }),
  ];
}

export function openCorrection(index) {
  aboutThrow(t("correctTitle"), (shown) => {
    const choose = (face) => {
      if (face === shown.dice[index]) return closeDialog();
      closeAfter(act({ type: "correct", throw: shown.id, dice: shown.dice.map((value, at) => (at === index ? face : value)) }));
    };
    return [
      picture(shown.picture, t("lastThrow")),
      keypad(choose, shown.dice[index]),
      button(t("retype"), openRetyping),
      h("p.hint", t("openAct")),
    ];
  });
}

export function openRetyping() {
  const dice = [];
  aboutThrow(t("retype"), ({ id, count, picture: seen }) => [
    picture(seen, t("lastThrow")),
    diceForm(dice, count, t("openAct"), dice.length === count, () => act({ type: "correct", throw: id, dice })),
  ]);
}

export function openHold() {
  const shown = state.game.throw;
  const dice = shown.dice.filter((_, index) => shown.scoring[index]);
  aboutThrow(t("hold"), ({ count }) => diceForm(dice, count, t("holdHint"), dice.length > 0, () => act({ type: "hold", dice })));
}
