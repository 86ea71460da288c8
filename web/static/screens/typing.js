// Throws typed on the keypad. Dice typed while an earlier move is on its way wait for it.

import { act, failureCount, isSending, waitingActions } from "../core/actions.js";
import { keypad } from "../core/dice.js";
import { button } from "../core/dom.js";
import { cameraWorks, state } from "../core/link.js";
import { toast } from "../core/toast.js";
import { t } from "../core/words.js";

let dice = [];
let subject = null; // What the dice are typed for. It is null while this phone's own move decides that.
let failuresSeen = 0;
let throwsSent = 0;
let sending = false;
let unsent = false; // The dice are a whole throw that did not get through.
let dropped = null; // Why the last dice were dropped, until their player has seen it.
let opened = false;

export const typing = {
  shown: () => state.me.paired && (opened || !cameraWorks()),
  toggle() {
    opened = !opened;
    clearDraft();
  },
};

/** The dice that are typed and not yet sent. */
export const draft = () => dice;

export const droppedDraft = () => dropped && t(dropped);

export const throwOnItsWay = () => waitingActions().find((action) => action.type === "roll")?.dice;

export function clearDraft() {
  [dice, unsent, dropped] = [[], false, null];
}

const subjectOf = (game) => JSON.stringify(game && [game.id, game.current, game.throw?.id, game.question?.id, game.turn.dice_to_roll, game.phase, game.paused]);

/** The numbers of dice that could be a whole throw. There are several until a player has chosen what to keep. */
const lawfulCounts = ({ turn, throw: last }) => [turn.dice_to_roll, ...(last?.held ? [] : turn.keeps.map((keep) => keep.dice_to_roll))];

export const mostDice = (game) => Math.max(...lawfulCounts(game));

/** Sends a throw that only its player can say is complete, or that must be sent again. */
export function draftButton(game) {
  if (dropped) return button(t("ok"), clearDraft, { class: "bank" });
  if (!dice.length) return null;
  const whole = !isSending() && lawfulCounts(game).includes(dice.length);
  return button(t("sendThrow", dice.length), sendDraft, { class: "bank", disabled: !whole });
}

async function sendDraft() {
  const { game } = state;
  const thrown = dice.splice(0, mostDice(game));
  // The number of dice thrown tells which were kept.
  const keep = thrown.length !== game.turn.dice_to_roll && game.turn.keeps.find((each) => each.dice_to_roll === thrown.length);
  [unsent, sending] = [false, true];
  if (game.phase === "playing") throwsSent += 1;
  if (keep) act({ type: "hold", dice: keep.dice });
  const answer = await act({ type: "roll", dice: thrown });
  sending = false;
  if (!answer) [dice, subject, unsent, failuresSeen] = [thrown, subjectOf(game), true, failureCount()];
}

/** Before each drawing: sends a draft that is whole, and drops one that was typed for another state. */
export function followDraft() {
  const { game } = state;
  if (sending || isSending()) {
    subject = null;
    return;
  }
  const overtaken = subject !== null && subject !== subjectOf(game);
  if (overtaken || failuresSeen !== failureCount()) {
    // The rest of a half-typed throw would pass for the next one, so the keypad waits until this has been seen.
    if (dice.length && !unsent) dropped = overtaken ? "someoneWasFirst" : "diceNotSent";
    [dice, unsent] = [[], false];
  }
  if (!game || game.phase === "over") [dice, unsent, dropped] = [[], false, null];
  [subject, failuresSeen] = [subjectOf(game), failureCount()];
  unsent &&= dice.length >= Math.min(...lawfulCounts(game));
  if (!unsent && dice.length > 0 && dice.length >= mostDice(game)) queueMicrotask(() => sending || sendDraft());
}

export function throwKeypad(game) {
  const add = (face) => (dropped || unsent ? toast(t(dropped ?? "sendOrClear")) : dice.push(face));
  // A key means something new once a throw is whole, so a double tap on its last die does not start the next.
  return keypad(add, { repeats: mostDice(game) > 1, about: `${game.phase} ${throwsSent} ${state.outsideMoves}` });
}
