// The one guard against a tap that was meant for something else.
//
// A control ignores taps for a moment after it was tapped, and after it appeared, moved or changed its meaning.
// Its meaning is its `data-about` if it has one, or else its words. A `data-repeats` control, such as a key of the
// keypad, is made for quick taps, and is guarded only when it appears.

// Longer than a double tap, and than it takes to stop a finger that is on its way.
const GUARD_MS = 500;
const MOVED_PX = 8;
const CONTROLS = "button, a, label";

const timers = new WeakMap();

export const isGuarded = (node) => node.hasAttribute("data-guarded");

export function guard(node) {
  node.setAttribute("data-guarded", "");
  clearTimeout(timers.get(node));
  timers.set(node, setTimeout(() => node.removeAttribute("data-guarded"), GUARD_MS));
}

function reachableControls() {
  const found = new Map();
  for (const node of (document.querySelector("dialog[open]") ?? document.body).querySelectorAll(CONTROLS)) {
    const { x, y, width } = node.getBoundingClientRect();
    const meaning = node.dataset.about ?? `${node.getAttribute("aria-label")} ${node.textContent}`;
    if (width && !node.closest(".covered")) found.set(node, { x, y, meaning });
  }
  return found;
}

let changing = false;

/** Runs `change`, which may alter the page in any way, and guards the controls that it disturbed. */
export function guarding(change) {
  if (changing) return change();
  const before = reachableControls();
  changing = true;
  try {
    change();
  } finally {
    changing = false;
  }
  for (const [node, now] of reachableControls()) {
    const was = before.get(node);
    const disturbed = was && (was.meaning !== now.meaning || Math.hypot(was.x - now.x, was.y - now.y) > MOVED_PX);
    if (!was || (disturbed && !node.hasAttribute("data-repeats"))) guard(node);
  }
}

// The style sheet keeps fingers off a guarded control. A key held down on one is stopped here.
let lastPressed = null;

function guardPressed(event) {
  const node = event.target.closest("button[type=button]:not([data-repeats])");
  if (node && node === lastPressed && isGuarded(node)) return event.stopPropagation();
  lastPressed = node;
  if (node) guard(node);
}

addEventListener("click", guardPressed, { capture: true });
