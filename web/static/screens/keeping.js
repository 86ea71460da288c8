// Tapping the dice to keep, in a typed game whose rules let players choose.

import { act, waitingActions } from "../core/actions.js";
import { dieButton } from "../core/dice.js";
import { t } from "../core/words.js";
import { correctableDie, throwOnShow } from "./corrections.js";
import { typing } from "./typing.js";

// Where cheating is allowed the table lists only the held dice, so the phone remembers the rest to choose from again.
let choice = null;

/** The throw to choose from, as `{dice, keeps}`, or null if there is no choice to make on this phone. */
export function keepChoice({ id, throw: last, turn, current, question }) {
  const subject = `${id} ${last?.id}`;
  if (last && turn.keeps.length) choice = { subject, dice: last.thrown ?? last.dice, keeps: turn.keeps };
  const open = choice?.subject === subject && last.player === current && turn.points > 0 && !turn.waiting && !question;
  return open && choice.keeps.length > 1 && typing.shown() ? choice : null;
}

const howMany = (dice, face) => dice.filter((value) => value === face).length;

const keptNow = ({ throw: last }) => waitingActions().findLast((action) => action.type === "hold")?.dice ?? (last.held ? last.dice : []);

/** The lawful keep nearest to `kept` that has more of this face, or fewer. Three alike come and go together. */
function nearestKeep(keeps, kept, face, direction) {
  const change = (keep, value) => howMany(keep.dice, value) - howMany(kept, value);
  const distance = (keep) => [1, 2, 3, 4, 5, 6].reduce((sum, value) => sum + Math.abs(change(keep, value)), 0);
  return keeps.filter((keep) => change(keep, face) * direction > 0).sort((one, other) => distance(one) - distance(other))[0];
}

export function keepableDice(game, { dice, keeps }, tilt) {
  const kept = keptNow(game);
  return dice.map((value, index) => {
    const isKept = howMany(dice.slice(0, index), value) < howMany(kept, value);
    if (!keeps.some((keep) => keep.dice.includes(value))) {
      const props = { class: "spare", style: tilt(index), disabled: !throwOnShow().dice.includes(value) };
      return correctableDie(value, t("dieSpare", value), props);
    }
    const next = nearestKeep(keeps, kept, value, isKept ? -1 : 1);
    const toggle = () => next && act({ type: "hold", dice: next.dice });
    return dieButton(value, t("keepDie", value), toggle, { class: isKept ? "scoring" : "keepable", "aria-pressed": isKept });
  });
}
