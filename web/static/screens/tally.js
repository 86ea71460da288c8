// The turn's points, and the quiet control with which a player tells a false tally. Only that phone is told the pad.

import { act, waitingActions } from "../core/actions.js";
import { h, iconButton } from "../core/dom.js";
import { mySeat, state } from "../core/link.js";
import { num, t } from "../core/words.js";

const STEP = 50;
const MOST_PAD = 10000;

const mayPad = (game) => game.rules.cheating === "witness" && mySeat() === game.current && game.turn.points > 0;

/** The pad that a bank tapped now would carry: the last one on its way, or else the table's. */
export function myPad(game) {
  const sent = waitingActions().findLast((action) => action.type === "pad");
  return mayPad(game) ? (sent?.points ?? state.me.pad ?? 0) : 0;
}

export function tally(game) {
  const pad = myPad(game);
  const told = game.turn.points + pad;
  const throwing = waitingActions().some((action) => action.type !== "pad");
  const step = (name, points, possible) =>
    mayPad(game) && iconButton(name, t(name), () => act({ type: "pad", points: pad + points }), { "data-repeats": true, disabled: throwing || !possible });
  return h(
    "div.tally",
    step("tellLess", -STEP, told > STEP),
    h("p.points", { class: !told && "nothing" }, h("span.unseen", t("turnPoints"), " "), h("span", { id: "points" }, num(told))),
    step("tellMore", STEP, pad < MOST_PAD),
  );
}
