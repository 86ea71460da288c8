// Spoken calls.

import { h } from "../core/dom.js";
import { redraw } from "../core/link.js";
import { lang, t } from "../core/words.js";

const STORAGE_KEY = "zonk.spoken";

// Storage may be switched off, and then the choice lasts for the visit.
let spoken = false;
try {
  spoken = localStorage.getItem(STORAGE_KEY) === "true";
} catch {}

// A browser speaks only after a tap on the page, and an iPhone only if it first spoke during one.
let unlocked = false;

function speak(text) {
  const words = new SpeechSynthesisUtterance(text);
  words.lang = lang === "nb" ? "nb-NO" : "en-GB";
  speechSynthesis.cancel();
  speechSynthesis.speak(words);
}

const wanted = () => Boolean(spoken && window.speechSynthesis);

export const say = (text) => wanted() && speak(text);

export const speechAwaitsTap = () => wanted() && !unlocked;

function unlock() {
  if (!speechAwaitsTap()) return;
  unlocked = true;
  speak(" ");
  setTimeout(redraw);
}

// An iPhone sends no click for a tap on plain text.
for (const type of ["click", "touchend", "keydown"]) addEventListener(type, unlock, { capture: true });

export function speechSwitch() {
  const oninput = ({ target }) => {
    spoken = target.checked;
    unlocked = true;
    say(t("spokenCalls"));
    try {
      localStorage.setItem(STORAGE_KEY, spoken);
    } catch {}
  };
  return window.speechSynthesis && h("label.field", t("spokenCalls"), h("input", { type: "checkbox", checked: spoken, oninput }));
}
