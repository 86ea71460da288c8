// Dice drawn as dice, and the keypad on which they are typed.

import { h, range } from "./dom.js";
import { redraw } from "./link.js";
import { t } from "./words.js";

export const FACES = [1, 2, 3, 4, 5, 6];

// Places on a three by three grid, row by row.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function die(value, props = {}) {
  const pip = (place) => h("i", { style: `grid-area: ${Math.floor(place / 3) + 1} / ${(place % 3) + 1}` });
  return h("span.die", { role: "img", "aria-label": value, ...props }, PIPS[value].map(pip));
}

export const dieButton = (value, label, onclick, props = {}) =>
  h("button.die-button", { onclick, "aria-label": label, ...props }, die(value, { "aria-hidden": true }));

export const smallDice = (values, marked = () => false) =>
  h("span.dice.small", values.map((value, index) => die(value, { class: marked(value, index) && "marked" })));

/** With `repeats`, it takes several dice in quick taps. `current` is the face to point out. For `about`, see taps.js. */
export const keypad = (onface, { current, repeats, about }) =>
  h(
    "div.dice.keypad",
    { role: "group", "aria-label": t("keypad") },
    FACES.map((face) => dieButton(face, face, () => onface(face), { "data-face": face, "data-repeats": repeats, "data-about": about, "aria-current": face === current })),
  );

/** The dice typed so far, in `room` places. A tap takes one back. */
export function draftDice(draft, room) {
  const place = (index) =>
    index < draft.length ? dieButton(draft[index], t("takeBack", draft[index]), () => draft.splice(index, 1)) : h("span.slot");
  return h("div.dice.draft", { role: "group", "aria-label": t("typed") }, range(room).map(place));
}

// The number keys press the keypad in view, and Backspace takes the last die back.
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("main");
  if (/^[1-6]$/.test(event.key)) scope.querySelector(`[data-face="${event.key}"]`)?.click();
  if (event.key === "Backspace") scope.querySelector(".draft button:last-of-type")?.onclick();
  redraw();
});
