// The live view: what the camera sees and how the table reads it, for aiming and focusing.

import { openDialog } from "../core/dialog.js";
import { h, loadImage } from "../core/dom.js";
import { peek, poll, state } from "../core/link.js";
import { num, t } from "../core/words.js";
import { ring } from "./pictures.js";

const POLL_MS = 400;
const MOST_ZOOM = 4;
const NUMBER_SHARE = 1 / 22; // The height of a die's number, as a share of the width in view.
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

  /** Each tap looks twice as close at that place, and the one after the closest shows all again. */
  function zoomIn({ currentTarget, clientX, clientY, detail }) {
    const box = currentTarget.getBoundingClientRect();
    const [across, down] = detail ? [(clientX - box.x) / box.width, (clientY - box.y) / box.height] : [0.5, 0.5];
    const was = shown.part;
    const zoom = was.zoom < MOST_ZOOM ? 2 * was.zoom : 1;
    const corner = (start, share) => Math.max(0, Math.min(1 - 1 / zoom, start + share / was.zoom - 0.5 / zoom));
    part = { zoom, x: corner(was.x, across), y: corner(was.y, down) };
  }

  const draw = () =>
    state.me.paired && [
      shown ? annotated(shown, zoomIn) : h("p.hint", t("noPicture")),
      shown && figures(shown, sharpest),
      h("p.hint", t(shown?.hidden ? "liveHidden" : "liveHint")),
    ];
  openDialog(t("liveView"), draw, { wide: true, onclose: poll(look, POLL_MS) });
}

function annotated({ image, image_size: [width, height], part: { zoom, x, y }, die_px: diePx, tray, hold, dice }, onclick) {
  const radius = 0.75 * (diePx ?? width / DICE_ACROSS);
  return h(
    "button.editor.live",
    { style: `aspect-ratio: ${width} / ${height}; max-width: ${(52 * width) / height}vh`, onclick, "aria-label": t("zoom") },
    h("img", { src: image.src, alt: t("livePicture") }),
    h(
      "svg.marks",
      { viewBox: [x * width, y * height, width / zoom, height / zoom].join(" "), "aria-hidden": true },
      tray && h("polygon", { points: tray.join(" ") }),
      hold && h("polygon.hold", { points: hold.join(" ") }),
      dice.map((die) => ring(die, radius, !die.sure)),
      // A number stays small as the picture is enlarged, so that the pips around it can be checked.
      dice.map((die) => h("text", { x: die.x, y: die.y, "font-size": (NUMBER_SHARE * width) / zoom }, die.value)),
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
