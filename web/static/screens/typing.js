// Throws typed on the keypad. Dice typed while an earlier move is on its way wait for it, and none is dropped.

import { act, failureCount, isSending, waitingActions } from "../core/actions.js";
import { keypad } from "../core/dice.js";
import { redraw, state } from "../core/link.js";

let dice = [];
let subject = null;
let sending = false;
let failed = false;
let failuresSeen = 0;
let opened = false;

const hasCamera = () => state.table.camera && !state.table.faults.some((fault) => fault.name === "camera");

export const typing = {
  needed: () => !hasCamera(),
  shown: () => state.me.paired && (opened || !hasCamera()),
  toggle() {
    opened = !opened;
    clearDraft();
  },
};

/** The dice that are typed and not yet sent. */
export const draft = () => dice;

export const throwOnItsWay = () => waitingActions().find((action) => action.type === "roll")?.dice;

export function clearDraft() {
  dice = [];
  failed = false;
  redraw();
}

const subjectOf = (game) => JSON.stringify(game && [game.id, game.current, game.throw?.id, game.phase, game.paused]);

/** The numbers of dice that could be a whole throw. There are several until a player has chosen what to keep. */
const lawfulCounts = ({ turn, throw: last }) => [turn.dice_to_roll, ...(last?.held ? [] : turn.keeps.map((keep) => keep.dice_to_roll))];

export const mostDice = (game) => Math.max(...lawfulCounts(game));

/** Whether the draft could be a whole throw that only its player can say is complete, or that must be sent again. */
export const draftAwaitsTap = (game) => !isSending() && lawfulCounts(game).includes(dice.length);

export async function sendDraft() {
  const { game } = state;
  const thrown = dice.splice(0, mostDice(game));
  // The number of dice thrown tells which were kept.
  const keep = thrown.length !== game.turn.dice_to_roll && game.turn.keeps.find((each) => each.dice_to_roll === thrown.length);
  failed = false;
  sending = true;
  if (keep) act({ type: "hold", dice: keep.dice });
  const answer = await act({ type: "roll", dice: thrown });
  sending = false;
  if (answer) subject = null;
  else [dice, subject, failed, failuresSeen] = [thrown, subjectOf(game), true, failureCount()];
  redraw();
}

/** Before each drawing: sends a draft that is whole, and drops one that was typed for another state. */
export function followDraft() {
  const { game } = state;
  if (sending || isSending()) {
    subject = null; // Whatever this phone's own move leads to is what the draft is typed for.
    return;
  }
  const passedBy = (subject !== null && subject !== subjectOf(game)) || failuresSeen !== failureCount();
  if (passedBy || !game || game.phase === "over") [dice, failed] = [[], false];
  [subject, failuresSeen] = [subjectOf(game), failureCount()];
  failed &&= dice.length >= Math.min(...lawfulCounts(game));
  if (game && !failed && dice.length > 0 && dice.length >= mostDice(game)) queueMicrotask(() => sending || sendDraft());
}

export function throwKeypad(game) {
  const add = (face) => {
    if (!failed) dice.push(face);
    redraw();
  };
  return keypad(add, { repeats: mostDice(game) > 1 });
}
