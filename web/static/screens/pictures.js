// The camera's pictures of throws, which only paired phones are shown.

import { h } from "../core/dom.js";
import { redraw, state } from "../core/link.js";
import { t } from "../core/words.js";

// A ring's radius as a share of the picture's width: a die under a camera at the advised height, and under a close one.
const [LEAST_RING, MOST_RING] = [1 / 50, 1 / 22];
const MOST_ZOOM = 3;

const within = (least, value, most) => Math.max(least, Math.min(most, value));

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
  const size = measured.id === id && marks.length > 0 && measured;
  return h("a.evidence", { href: pictureUrl(id), target: "_blank", key: id }, h("div", { style: size ? closeUp(marks, size) : "" }, image, size && rings(marks, size)));
}

/** The picture does not say how large its dice are, but no two are much nearer than one die. */
function ringRadius(marks, width) {
  const gaps = marks.flatMap((one, index) => marks.slice(0, index).map((other) => Math.hypot(one.x - other.x, one.y - other.y)));
  return within(LEAST_RING * width, 0.6 * Math.min(...gaps), MOST_RING * width);
}

/** A die in doubt is shown from close by. With none, the doubt may lie outside the tray, so all of the picture stays. */
function closeUp(marks, { width, height }) {
  if (!marks.some((mark) => mark.in_doubt)) return "";
  const margin = 3 * ringRadius(marks, width);
  const extent = (places, whole) => [(Math.min(...places) - margin) / whole, (Math.max(...places) + margin) / whole];
  const extents = [extent(marks.map(({ x }) => x), width), extent(marks.map(({ y }) => y), height)];
  const zoom = within(1, 1 / Math.max(...extents.map(([from, to]) => to - from)), MOST_ZOOM);
  const shift = extents.map(([from, to]) => `${100 * within(1 - zoom, 0.5 - (zoom * (from + to)) / 2, 0)}%`);
  return `transform: translate(${shift}) scale(${zoom})`;
}

function rings(marks, { width, height }) {
  const radius = ringRadius(marks, width);
  const shown = marks.filter((mark) => mark.counted || mark.in_doubt);
  return h(
    "svg.marks",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    shown.map((mark) => ring(mark, radius, mark.in_doubt)),
  );
}

/** Doubt is shown by dashes as well as by colour. */
export const ring = ({ x, y }, radius, doubted) => h("circle", { class: doubted ? "doubted" : "sure", cx: x, cy: y, r: radius });

export const marksKey = (marks) =>
  h(
    "p.hint.key",
    marks.some((mark) => mark.counted) && h("span.sure", t("markCounted")),
    marks.some((mark) => mark.in_doubt) && h("span.doubted", t("markDoubted")),
  );
