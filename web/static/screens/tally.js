// The quiet control with which a player tells a false tally. The table tells the pad only to that player's phone.

import { act, waitingActions } from "../core/actions.js";
import { button, h } from "../core/dom.js";
import { mySeat, state } from "../core/link.js";
import { num, t } from "../core/words.js";

const STEP = 50;
const MOST_PAD = 10000;

export const mayPad = (game) => game.rules.cheating === "witness" && mySeat() === game.current && game.turn.points > 0;

/** The pad that a bank tapped now would carry: the last one on its way, or else the table's. */
export function myPad(game) {
  const sent = waitingActions().findLast((action) => action.type === "pad");
  return mayPad(game) ? (sent?.points ?? state.me.pad ?? 0) : 0;
}

export function tally(game) {
  const pad = myPad(game);
  const told = game.turn.points + pad;
  const move = (step) => () => act({ type: "pad", points: pad + step });
  const throwing = waitingActions().some((action) => action.type !== "pad");
  return h(
    "div.row.tally",
    { role: "group", "aria-label": t("tallyHint") },
    button("−", move(-STEP), { "aria-label": t("tallyDown"), "data-repeats": true, disabled: throwing || told <= STEP }),
    h("output", { title: t("tallyHint") }, t("tally"), " ", h("b", num(told))),
    button("+", move(STEP), { "aria-label": t("tallyUp"), "data-repeats": true, disabled: throwing || pad >= MOST_PAD }),
  );
}
