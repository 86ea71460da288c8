// Dialogs: sheets that slide up on a phone, one upon another. Only the top one shows, and the browser's Back closes it.

import { isSending } from "./actions.js";
import { $, button, h, iconButton, patch } from "./dom.js";
import { onChange, state } from "./link.js";
import { news } from "./news.js";
import { clearToast } from "./toast.js";
import { t } from "./words.js";

const dialog = $("dialog");
const stack = [];

/**
 * `draw` gives the content, or nothing to close the dialog. A `menu` gives way to the dialog that is opened from it;
 * any other waits beneath that one, and is then told by `onreturn`. `about` gives the part of the game that the
 * dialog acts on: if someone else changes that, the dialog says so in place of its controls.
 */
export function openDialog(title, draw, { about = () => null, ...options } = {}) {
  const below = stack.at(-1);
  if (below?.menu || below?.title === title) stack.pop().onclose?.();
  else if (below) below.scroll = dialog.scrollTop;
  const subject = () => JSON.stringify(about());
  stack.push({ title, draw, subject, opening: subject(), scroll: 0, ...options });
  clearToast();
  showTop();
}

export function closeDialog() {
  stack.pop()?.onclose?.();
  stack.at(-1)?.onreturn?.();
  showTop();
}

/** Close the dialog if the request went through; otherwise it stays, with the refusal on top. */
export async function closeAfter(request) {
  const mine = stack.at(-1);
  const answer = await request;
  if (answer && stack.at(-1) === mine) closeDialog();
  return answer;
}

/** Asks before something that cannot be taken back. `act` gives a promise, as `request` does. */
export function confirm(title, text, label, act) {
  openDialog(title, () => [
    h("p", text),
    h("div.row.fill", button(t("cancel"), closeDialog), button(label, () => closeAfter(act()), { class: "zonk" })),
  ]);
}

function showTop() {
  patch($("dialog-content"));
  drawTop();
  if (!stack.length) dialog.close();
  else if (!dialog.open) dialog.showModal();
  // An open dialog covers and silences everything outside it.
  (dialog.open ? dialog : document.body).append($("toast"));
  $("dialog-title")?.focus();
  dialog.scrollTop = stack.at(-1)?.scroll ?? 0;
  matchHistory();
}

function drawTop() {
  const top = stack.at(-1);
  if (!top) return;
  if (top.subject() !== top.opening) {
    if (isSending()) return; // The change may be this dialog's own.
    top.overtaken = true;
  }
  const content = top.overtaken ? [h("p.prompt", { role: "alert" }, t("movedOn")), state.game && h("p", news(state.game))] : top.draw();
  if (!content) return closeDialog();
  const leave = stack.length > 1 ? "back" : "close";
  dialog.classList.toggle("wide", Boolean(top.wide));
  patch($("dialog-content"), h("header", h("h2", { id: "dialog-title", tabindex: -1 }, top.title), iconButton(leave, t(leave), closeDialog)), h("div.stack", content));
}

// The browser's history has one entry for each open dialog. Going back in it takes a moment, and ends in `popstate`.
const historyDepth = () => history.state?.dialogs ?? 0;
let goingBack = false;

function matchHistory() {
  if (goingBack) return;
  goingBack = historyDepth() > stack.length;
  if (goingBack) history.go(stack.length - historyDepth());
  for (let dialogs = historyDepth() + 1; dialogs <= stack.length; dialogs++) history.pushState({ dialogs }, "");
}

addEventListener("popstate", () => {
  if (!goingBack && historyDepth() < stack.length) return closeDialog();
  goingBack = false;
  matchHistory();
});
matchHistory(); // A reload leaves the entries of the dialogs that were open.

onChange(drawTop);
dialog.onclose = () => dialog.open || closeDialog();
// A tap outside must never discard any work.
dialog.onclick = ({ target }) => {
  if (target === dialog && !dialog.querySelector("input:not([type=checkbox]), .draft")) closeDialog();
};
