// The one dialog: a sheet that slides up on a phone. It is redrawn with the rest of the page.

import { isSending } from "./actions.js";
import { $, button, h, iconButton, patch } from "./dom.js";
import { clearToast, onChange, state } from "./link.js";
import { news } from "./news.js";
import { guard, guarding, isGuarded } from "./taps.js";
import { t } from "./words.js";

let shown = null;
let serial = 0;

/**
 * `draw` gives the content, or nothing to close the dialog. `about` gives the part of the game that the dialog acts
 * on; if someone else changes that, the dialog says so in place of its controls.
 */
export function openDialog(title, draw, { wide = false, onclose, about = () => null } = {}) {
  const subject = () => JSON.stringify(about());
  guarding(() => {
    shown?.onclose?.();
    shown = { title, draw, wide, onclose, subject, opening: subject(), key: ++serial, used: false, overtaken: false };
    drawDialog();
    if (!shown) return;
    clearToast();
    if (!$("dialog").open) $("dialog").showModal();
    $("dialog").append($("toast"));
    $("dialog").scrollTop = 0;
    $("dialog-title").focus();
    guard($("dialog"));
  });
}

export function closeDialog() {
  guarding(() => {
    shown?.onclose?.();
    shown = null;
    $("dialog").close();
    document.body.append($("toast"));
  });
}

/** Close the dialog if the request went through; otherwise it stays, with the refusal on top. */
export async function closeAfter(request) {
  const mine = shown;
  const answer = await request;
  if (answer && shown === mine) closeDialog();
  return answer;
}

/** Asks before something that cannot be taken back. `act` gives a promise, as `request` does. */
export function confirm(title, text, label, act) {
  openDialog(title, () => [
    h("p", text),
    h("div.row.fill", button(t("cancel"), closeDialog), button(label, () => closeAfter(act()), { class: "zonk" })),
  ]);
}

const overtaken = () => [h("p.prompt", { role: "alert" }, t("movedOn")), state.game && h("p", news(state.game))];

function drawDialog() {
  if (!shown) return;
  if (shown.subject() !== shown.opening) {
    if (isSending()) return; // The change may be this dialog's own.
    shown.overtaken = true;
  }
  const content = shown.overtaken ? overtaken() : shown.draw();
  if (!content) return closeDialog();
  $("dialog").classList.toggle("wide", shown.wide);
  patch(
    $("dialog-content"),
    h("header", h("h2", { id: "dialog-title", tabindex: -1 }, shown.title), iconButton("close", t("close"), closeDialog)),
    h("div.stack", { key: shown.key }, content),
  );
}

onChange(drawDialog);
$("dialog").onclose = () => $("dialog").open || closeDialog();

// A tap outside closes a dialog only while nothing in it has been touched, so that it never discards any work.
for (const type of ["pointerup", "input", "keydown"]) {
  $("dialog-content").addEventListener(type, () => shown && (shown.used = true));
}
$("dialog").onclick = ({ target }) => {
  if (target === $("dialog") && shown && !isGuarded(target) && (!shown.used || shown.overtaken)) closeDialog();
};
