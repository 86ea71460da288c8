// Calibration: the table proposes the tray's outline, and a finger corrects it over the live picture.

import { closeDialog, openDialog } from "../core/dialog.js";
import { button, h, loadImage } from "../core/dom.js";
import { peek, poll, redraw, request, state } from "../core/link.js";
import { t, translated } from "../core/words.js";

const FRAME_MS = 400;
const PATIENCE_MS = 30000; // A small computer takes a while to search a whole picture for dice.
const GRAB_PX = 30;
const FEWEST_CORNERS = 3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const box = (left, top, right, bottom) => [[left, top], [right, top], [right, bottom], [left, bottom]];

function bounds(corners) {
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export async function openCalibration() {
  // `shape` names the outline being edited, and `corner` the corner of it that was touched last.
  const edit = { calibration: null, warnings: [], shape: "tray", corner: 0, saved: false, busy: false, frame: null };

  async function ask(method, path, body) {
    edit.busy = true;
    const answer = await request(method, path, body, PATIENCE_MS);
    Object.assign(edit, { busy: false, saved: Boolean(answer) && method === "PUT" }, answer);
    return answer;
  }

  async function propose() {
    const hold = edit.calibration?.hold;
    const found = await ask("POST", "/ui/calibration/proposal", {});
    if (found && hold) edit.calibration.hold ??= hold;
    edit.shape = "tray";
  }

  const watch = async () => (edit.frame = await loadImage(`/ui/camera.jpg?at=${Date.now()}`));
  const save = () => ask("PUT", "/ui/calibration", edit.calibration);

  const draw = () => [
    h("p", t(edit.calibration ? `drag.${edit.shape}` : "putDice")),
    edit.frame || edit.calibration ? editor(edit) : h("p.hint", t("noPicture")),
    edit.calibration && tools(edit),
    // What came of a tap stays in view beside its button, however small the screen.
    h(
      "div.stack.pinned",
      h("div", { role: "status" }, edit.warnings.map(({ code, text }) => h("p.banner", translated("warning", code, text))), edit.saved && h("p.saved", `✓ ${t("saved")}`)),
      h(
        "div.row.fill",
        button(t(edit.busy ? "working" : "findTray"), propose, { class: !edit.calibration && "bank big", disabled: edit.busy }),
        edit.calibration && button(t(edit.saved ? "done" : "save"), edit.saved ? closeDialog : save, { class: "bank", disabled: edit.busy }),
      ),
    ),
  ];

  if (state.table.calibrated) edit.calibration = await peek("/ui/calibration");
  openDialog(t("calibrate"), () => state.me.paired && draw(), { wide: true, onclose: poll(watch, FRAME_MS) });
}

function move(edit, corners, dx, dy) {
  const [left, top, right, bottom] = bounds(corners);
  const [width, height] = edit.calibration.image_size;
  const within = (step, least, most) => Math.max(least, Math.min(most, step));
  const step = [within(dx, -left, width - right), within(dy, -top, height - bottom)];
  for (const corner of corners) [corner[0], corner[1]] = [corner[0] + step[0], corner[1] + step[1]];
  edit.saved = false;
  redraw();
}

function editor(edit) {
  const { calibration, frame } = edit;
  const [width, height] = calibration?.image_size ?? [frame.naturalWidth, frame.naturalHeight];
  const style = `aspect-ratio: ${width} / ${height}; max-width: ${(46 * width) / height}vh`;
  const picture = frame && h("img", { src: frame.src, alt: t("livePicture") });
  if (!calibration) return h("div.editor", { style }, picture);
  const corners = calibration[edit.shape];
  const outline = (name) => calibration[name] && h("polygon", { class: `${name} ${name === edit.shape ? "active" : ""}`, points: calibration[name].join(" ") });
  const handle = (corner, index) =>
    h("button.handle", {
      style: `left: ${(100 * corner[0]) / width}%; top: ${(100 * corner[1]) / height}%`,
      "aria-label": t("cornerLabel", index + 1),
      "aria-current": index === edit.corner,
      "data-repeats": true,
      onkeydown(event) {
        if (!ARROWS[event.key]) return;
        event.preventDefault();
        edit.corner = index;
        move(edit, [corner], ...ARROWS[event.key].map((way) => (way * width) / 200));
      },
    });
  const [left, top, right, bottom] = bounds(calibration.tray);
  const side = calibration.die_px;
  const sample = h("rect", { x: (left + right - side) / 2, y: (top + bottom - side) / 2, width: side, height: side, rx: side / 6 });
  return h(
    "div.editor",
    { style, onpointerdown: (event) => drag(edit, event) },
    picture,
    h("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, outline("tray"), outline("hold"), sample),
    corners.map(handle),
  );
}

/** A finger takes the nearest corner, since a round tray's crowd each other; away from all, the whole outline. */
function drag(edit, down) {
  const surface = down.currentTarget;
  const area = surface.getBoundingClientRect();
  const scale = edit.calibration.image_size[0] / area.width;
  const corners = edit.calibration[edit.shape];
  const distances = corners.map(([x, y]) => Math.hypot(area.left + x / scale - down.clientX, area.top + y / scale - down.clientY));
  const nearest = distances.indexOf(Math.min(...distances));
  const [left, top, right, bottom] = bounds(corners);
  // The middle of a small outline must stay free to move it by.
  const onCorner = distances[nearest] < Math.min(GRAB_PX, Math.hypot(right - left, bottom - top) / scale / 3);
  const held = onCorner ? [corners[nearest]] : corners;
  const [x, y] = held[0];
  const listening = new AbortController();
  const follow = ({ clientX, clientY }) =>
    move(edit, held, x + (clientX - down.clientX) * scale - held[0][0], y + (clientY - down.clientY) * scale - held[0][1]);
  surface.setPointerCapture(down.pointerId);
  surface.addEventListener("pointermove", follow, { signal: listening.signal });
  surface.addEventListener("lostpointercapture", () => listening.abort(), { signal: listening.signal });
  if (onCorner) edit.corner = nearest;
  redraw();
}

function tools(edit) {
  const { calibration } = edit;
  const corners = calibration[edit.shape];
  const at = Math.min(edit.corner, corners.length - 1);
  const tool = (label, change, props = {}) => {
    const use = () => {
      change();
      edit.saved = false;
    };
    return button(t(label), use, { class: "small", ...props });
  };
  const tab = (shape, label) => button(t(label), () => Object.assign(edit, { shape, corner: 0 }), { class: "small", "aria-pressed": edit.shape === shape });
  const addHold = () => {
    const [left, top, right, bottom] = bounds(calibration.tray);
    calibration.hold = box(left, top, left + (right - left) / 3, top + (bottom - top) / 3);
    edit.shape = "hold";
  };
  const dropHold = () => {
    delete calibration.hold;
    edit.shape = "tray";
  };
  const addCorner = () => {
    const next = corners[(at + 1) % corners.length];
    corners.splice(at + 1, 0, corners[at].map((value, axis) => (value + next[axis]) / 2));
    edit.corner = at + 1;
  };
  const resize = ({ target }) => {
    calibration.die_px = Number(target.value);
    edit.saved = false;
  };
  const most = Math.ceil(Math.max(calibration.image_size[0] / 8, calibration.die_px));
  return [
    h("div.row.fill", tab("tray", "tray"), calibration.hold ? tab("hold", "holdCorner") : tool("addHold", addHold)),
    h(
      "div.row.fill",
      tool("addCorner", addCorner),
      tool("dropCorner", () => corners.splice(at, 1), { disabled: corners.length <= FEWEST_CORNERS }),
      edit.shape === "hold" && tool("dropHold", dropHold),
    ),
    h("label.field", t("dieSize"), h("input", { type: "range", min: 8, max: most, step: "any", value: calibration.die_px, oninput: resize })),
  ];
}
