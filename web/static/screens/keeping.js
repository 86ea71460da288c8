// Tapping the dice to keep, in a typed game whose rules let players choose.

import { act, waitingActions } from "../core/actions.js";
import { dieButton, FACES } from "../core/dice.js";
import { toast } from "../core/toast.js";
import { t } from "../core/words.js";
import { correctableDie, throwOnShow } from "./corrections.js";
import { typing } from "./typing.js";

// Where cheating is allowed the table lists only the held dice, so the phone remembers the rest to choose from again.
// The table knows only which faces are kept. `order` has the dice's places, and of dice alike the first in it are kept.
let choice = null;

/** The throw to choose from, as `{dice, keeps, order}`, or null if there is no choice to make on this phone. */
export function keepChoice({ id, throw: last, turn, current, question }) {
  const subject = `${id} ${last?.id}`;
  if (last && turn.keeps.length) {
    const dice = last.thrown ?? last.dice;
    choice = { subject, dice, keeps: turn.keeps, order: choice?.subject === subject ? choice.order : [...dice.keys()] };
  }
  const open = choice?.subject === subject && last.player === current && turn.points > 0 && !turn.waiting && !question;
  return open && choice.keeps.length > 1 && typing.shown() ? choice : null;
}

const howMany = (dice, face) => dice.filter((value) => value === face).length;

const keptNow = ({ throw: last }) => waitingActions().findLast((action) => action.type === "hold")?.dice ?? (last.held ? last.dice : []);

/** The lawful keep nearest to `kept` that adds this face to it, or takes it away. Three alike come and go together. */
function nearestKeep(keeps, kept, face, direction) {
  const change = (keep, value) => howMany(keep.dice, value) - howMany(kept, value);
  const distance = (keep) => FACES.reduce((sum, value) => sum + Math.abs(change(keep, value)), 0);
  const fits = (keep) => change(keep, face) * direction > 0 && FACES.every((value) => change(keep, value) * direction >= 0);
  return keeps.filter(fits).sort((one, other) => distance(one) - distance(other))[0];
}

export function keepableDice(game, { dice, keeps, order }, tilt) {
  const kept = keptNow(game);
  return dice.map((value, index) => {
    const isKept = order.filter((place) => dice[place] === value).indexOf(index) < howMany(kept, value);
    if (!keeps.some((keep) => keep.dice.includes(value))) {
      const props = { class: "spare", style: tilt(index), disabled: !throwOnShow().dice.includes(value) };
      return correctableDie(value, t("dieSpare", value), props);
    }
    const next = nearestKeep(keeps, kept, value, isKept ? -1 : 1);
    const toggle = () => {
      if (!next) return toast(t("keepOne"));
      order.splice(order.indexOf(index), 1);
      order.splice(isKept ? order.length : 0, 0, index);
      act({ type: "hold", dice: next.dice });
    };
    return dieButton(value, t("keepDie", value), toggle, { class: isKept ? "scoring" : "keepable", "aria-pressed": isKept });
  });
}
