// A tap does what its player saw, once, or is refused aloud.
//
// A finger may still be on its way to a control that was just tapped, or that someone else's move has just changed.
// If it lands there on something with another meaning, the tap is refused. Every other place takes taps at once.
// A control's meaning is its words, and its `data-about` where the same words can stand for different moves.

import { $ } from "./dom.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

const REACTION_MS = 500; // To see a change, and stop a finger.
const DOUBLE_TAP_MS = 250; // A second tap this soon is not meant, unless the control is `data-repeats`.
const FINGER_PX = 44;
const CONTROLS = "button:enabled, a, input[type=checkbox]";

/** Where a finger may be heading, what it expects there, and since when. `tapped` says that it has been there. */
let aims = [];

const meaningOf = (control) => [control.dataset.about, control.getAttribute("aria-label") ?? control.textContent].join();
const aimAt = (control) => ({ box: control.getBoundingClientRect(), meaning: meaningOf(control), time: performance.now() });
const ageOf = (aim) => performance.now() - aim.time;
const freshAims = () => aims.filter((aim) => ageOf(aim) < REACTION_MS);

/** Call this just before the page shows a change that its own player did not make. */
export function noteControls() {
  const controls = ($("dialog").open ? $("dialog") : document).querySelectorAll(CONTROLS);
  aims = [...freshAims(), ...[...controls].map(aimAt)];
}

function judgeTap(event) {
  // A tap on the dialog itself is one on the backdrop around it.
  const outside = event.target === $("dialog");
  const control = outside ? event.target : event.target.closest(CONTROLS);
  if (!control) return;
  const tap = { ...aimAt(control), tapped: true };
  const [x, y] = event.detail ? [event.x, event.y] : [tap.box.x + tap.box.width / 2, tap.box.y + tap.box.height / 2]; // A key has no place.
  if (outside) tap.box = new DOMRect(x - FINGER_PX / 2, y - FINGER_PX / 2, FINGER_PX, FINGER_PX);

  const here = freshAims().filter(({ box }) => box.left <= x && x < box.right && box.top <= y && y < box.bottom);
  const missed = here.find((aim) => aim.meaning !== tap.meaning);
  const doubled = !control.hasAttribute("data-repeats") && here.some((aim) => aim.tapped && ageOf(aim) < DOUBLE_TAP_MS);
  if (!missed) aims = [...freshAims().filter((aim) => !aim.tapped), tap];
  if (!missed && !doubled) return;
  event.preventDefault();
  event.stopPropagation();
  toast(t(missed && !missed.tapped ? "changedUnderTap" : "doubleTap"));
}

addEventListener("click", judgeTap, { capture: true });
