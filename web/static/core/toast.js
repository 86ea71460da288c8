// A short message over the top of the page.

import { $, h, patch } from "./dom.js";

const TOAST_MS = 5000;

let timer;

export const clearToast = () => patch($("toast"));

export function toast(text) {
  clearToast(); // A screen reader then reads the same words again.
  patch($("toast"), h("p", text));
  clearTimeout(timer);
  timer = setTimeout(clearToast, TOAST_MS);
}
