// The one dialog: a sheet that slides up on a phone. It is redrawn with the rest of the page.

import { $, h, iconButton, patch } from "./dom.js";
import { clearToast, onChange } from "./link.js";
import { t } from "./words.js";

let shown = null;
let serial = 0;

/** `draw` gives the content, or nothing once the dialog has lost its subject. */
export function openDialog(title, draw, { wide = false, onclose } = {}) {
  shown?.onclose?.();
  shown = { title, draw, wide, onclose, key: ++serial };
  drawDialog();
  if (!shown) return;
  clearToast();
  if (!$("dialog").open) $("dialog").showModal();
  $("dialog").append($("toast"));
  $("dialog").scrollTop = 0;
  $("dialog-title").focus();
}

export function closeDialog() {
  shown?.onclose?.();
  shown = null;
  $("dialog").close();
  document.body.append($("toast"));
}

/** Close the dialog if the request went through; otherwise it stays, with the refusal on top. */
export async function closeAfter(request) {
  const mine = shown;
  const answer = await request;
  if (answer && shown === mine) closeDialog();
  return answer;
}

function drawDialog() {
  if (!shown) return;
  const content = shown.draw();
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
$("dialog").onpointerdown = ({ target }) => target === $("dialog") && closeDialog();
