// Fields for players' names.

import { button, h } from "../core/dom.js";
import { redraw } from "../core/link.js";
import { t } from "../core/words.js";

export const MOST_PLAYERS = 6;
export const SUGGESTIONS = 8;
const LONGEST_NAME = 24;

// The table has the last word on which names are one person. This only lets the page say so sooner.
const nameKey = (name) =>
  name
    .replace(/[’‘ʼ`´]/g, "'")
    .normalize("NFKC")
    .replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase();

export const sameName = (one, other) => nameKey(one) === nameKey(other);
export const isInvisible = (name) => nameKey(name) === "";

export const nameField = (value, changed) =>
  h("input", {
    value,
    oninput: ({ target }) => changed(target.value),
    maxlength: LONGEST_NAME,
    placeholder: t("name"),
    "aria-label": t("name"),
    autocomplete: "off",
    autocapitalize: "words",
  });

/** Gives a function that draws a field for one name. `add` says whether the name was accepted. */
export function nameForm(label, add) {
  let typed = "";
  const submit = async (event) => {
    event?.preventDefault();
    const name = typed.trim();
    if (name && !(await add(name))) return false;
    typed = "";
    redraw();
    return true;
  };
  const draw = () => h("form.entry", { onsubmit: submit }, nameField(typed, (name) => (typed = name)), button(label, null, { type: "submit", "data-repeats": true }));
  return Object.assign(draw, { submit, pending: () => typed.trim() !== "" });
}
