// The camera's pictures of throws, which only paired phones are shown.

import { h } from "../core/dom.js";
import { redraw, state } from "../core/link.js";
import { t } from "../core/words.js";

// A ring's radius, as a share of the picture's width: about one die, under a camera at the advised height.
const RING = 1 / 40;

export const pictureUrl = (id) => `/ui/pictures/${id}`;

let measured = {};
let gone = null;

/** An old picture may be gone, and then leaves no hole. `marks` are dice to ring, in the picture's pixels. */
export function picture(id, alt, marks = []) {
  if (id == null || id === gone || !state.me.paired) return null;
  const measure = ({ target }) => {
    if (!target.isConnected) return; // Each drawing makes a copy to compare with, and that loads too.
    if (marks.length) measured = { id, width: target.naturalWidth, height: target.naturalHeight };
    redraw();
  };
  const image = h("img", { src: pictureUrl(id), alt, onload: measure, onerror: ({ target }) => target.isConnected && ((gone = id), redraw()) });
  return h("a.evidence", { href: pictureUrl(id), target: "_blank", key: id }, image, measured.id === id && rings(marks, measured));
}

function rings(marks, { width, height }) {
  const shown = marks.filter((mark) => mark.counted || mark.in_doubt);
  return h(
    "svg.marks",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    shown.map(({ x, y, in_doubt: doubted }) => ring(x, y, width * RING, doubted, doubted && "?")),
  );
}

/** Doubt is shown by dashes as well as by colour. */
export const ring = (x, y, radius, doubted, label) =>
  h(
    "g",
    { class: doubted ? "doubted" : "sure" },
    h("circle", { cx: x, cy: y, r: radius }),
    label && h("text", { x, y: y - radius * 1.2, "font-size": radius * 1.7 }, label),
  );

export const marksKey = (marks) =>
  h(
    "p.hint.key",
    marks.some((mark) => mark.counted) && h("span.sure", t("markCounted")),
    marks.some((mark) => mark.in_doubt) && h("span.doubted", t("markDoubted")),
  );
