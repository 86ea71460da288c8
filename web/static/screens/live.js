// The live view: what the camera sees and how the table reads it, for aiming and focusing.

import { openDialog } from "../core/dialog.js";
import { button, h, loadImage } from "../core/dom.js";
import { peek, poll, redraw, state } from "../core/link.js";
import { num, t } from "../core/words.js";
import { ring } from "./pictures.js";
import { openReports } from "./reports.js";

const POLL_MS = 400;
const ZOOMS = [1, 2, 4];
const DICE_ACROSS = 40; // Stands in for the die's size until the table is calibrated.

export function openLiveView() {
  // `x` and `y` are the top left corner of the part in view, as shares of the whole picture.
  let part = { zoom: 1, x: 0, y: 0 };
  let shown = null;
  let sharpest = 0;

  async function look() {
    const asked = part;
    const [seen, image] = await Promise.all([peek("/ui/live"), loadImage(`/ui/live.jpg?${new URLSearchParams({ ...asked, at: Date.now() })}`)]);
    shown = seen && image && { ...seen, image, part: asked };
    sharpest = Math.max(sharpest, seen?.sharpness ?? 0);
  }

  function centreOn(x, y, zoom) {
    const corner = (middle) => Math.max(0, Math.min(1 - 1 / zoom, middle - 0.5 / zoom));
    part = { zoom, x: corner(x), y: corner(y) };
    redraw();
  }

  function pan({ currentTarget, clientX, clientY }) {
    const box = currentTarget.getBoundingClientRect();
    const { zoom, x, y } = shown.part;
    centreOn(x + (clientX - box.x) / box.width / zoom, y + (clientY - box.y) / box.height / zoom, Math.max(part.zoom, ZOOMS[1]));
  }

  const zoomButton = (zoom) =>
    button(`${zoom}×`, () => centreOn(part.x + 0.5 / part.zoom, part.y + 0.5 / part.zoom, zoom), { class: "small", "aria-pressed": zoom === part.zoom });

  const draw = () =>
    state.me.paired && [
      shown ? annotated(shown, pan) : h("p.hint", t("noPicture")),
      h("div.row.fill", { role: "group", "aria-label": t("zoom") }, ZOOMS.map(zoomButton)),
      shown && figures(shown, sharpest),
      h("p.hint", t(shown?.hidden ? "liveHidden" : "liveHint")),
      button(t("reports"), () => openReports(), { class: "small" }),
    ];
  openDialog(t("liveView"), draw, { wide: true, onclose: poll(look, POLL_MS) });
}

function annotated({ image, image_size: [width, height], part: { zoom, x, y }, die_px: diePx, tray, hold, dice }, onclick) {
  const radius = 0.9 * (diePx ?? width / DICE_ACROSS);
  return h(
    "div.editor.live",
    { style: `aspect-ratio: ${width} / ${height}; max-width: ${(52 * width) / height}vh`, onclick },
    h("img", { src: image.src, alt: t("livePicture") }),
    h(
      "svg.marks",
      { viewBox: [x * width, y * height, width / zoom, height / zoom].join(" "), "aria-hidden": true },
      tray && h("polygon", { points: tray.join(" ") }),
      hold && h("polygon.hold", { points: hold.join(" ") }),
      dice.map((die) => ring(die.x, die.y, radius, !die.sure, die.sure ? die.value : `${die.value}?`)),
    ),
  );
}

function figures({ dice, hidden, fps, sharpness }, sharpest) {
  const line = (label, value) => h("div", h("dt", t(label)), h("dd", value));
  const read = dice.map((die) => `${die.value}${die.sure ? "" : "?"}`).sort();
  return h(
    "dl.rules.lines",
    line("diceRead", hidden ? "–" : read.join(" ") || t("none")),
    line("frameRate", fps == null ? "–" : num(Math.round(fps))),
    line("sharpness", sharpness == null ? "–" : t("sharpnessOf", Math.round(sharpness), Math.round(sharpest))),
  );
}
