// Draws the page from the table's state, each time it changes.

import { keepAwake } from "./core/awake.js";
import { openDialog } from "./core/dialog.js";
import { $, button, h, iconButton, patch } from "./core/dom.js";
import { follow, onChange, redraw, refreshMe, state } from "./core/link.js";
import { has, loadWords, plain, t, translated } from "./core/words.js";
import { openCalibration } from "./screens/calibrate.js";
import { controls } from "./screens/controls.js";
import { rememberThrow } from "./screens/corrections.js";
import { openMenu } from "./screens/menu.js";
import { announce } from "./screens/moments.js";
import { pair } from "./screens/phones.js";
import { liveSheet, totals } from "./screens/scores.js";
import { speechAwaitsTap } from "./screens/speech.js";
import { pressPrompt, scene } from "./screens/stage.js";
import { summary } from "./screens/summary.js";
import { followDraft } from "./screens/typing.js";

const TICK_MS = 500;

/** Something that soon passes. It lies over the heading, so that it moves no control. */
function passingBanner() {
  const { table, me, online } = state;
  if (!online) return h("p.banner.passing.bad", t("offline"));
  if (table?.asking && !me.asking) return h("p.banner.passing", t("someoneAsks"));
  return speechAwaitsTap() && h("p.banner.passing", t("tapToHear"));
}

function faultBanners() {
  const { table, me } = state;
  const calibrate = me.paired && button(t("calibrate"), openCalibration, { class: "small" });
  const banner = ({ name, code = name, text }) => {
    const words = h("p", translated("fault", code, text, table.stuck.join(", ").toUpperCase()), name === "camera" && ` ${t("typeMeanwhile")}`);
    // The table's own sentence names files and drivers, which a repair may need.
    const details = () => openDialog(t("details"), () => h("p", { lang: "en" }, plain(text)));
    return h("div.banner.bad", words, name === "calibration" ? calibrate : has(`fault.${name}`) && iconButton("more", t("details"), details));
  };
  const uncalibrated = needsCalibration() && !table.faults.some(({ name }) => name === "calibration" || name === "camera");
  return [table.faults.map(banner), uncalibrated && h("div.banner", h("p", t("uncalibrated")), calibrate)];
}

const needsCalibration = () => state.me.paired && state.table.camera && !state.table.calibrated;

let welcomed = false;

async function mountDemo() {
  const section = h("section", { id: "demo" });
  $("felt").before(section);
  if (!state.me.paired) await pair();
  (await import("/ui/demo/demo.js")).mount(section);
}

function draw() {
  const { table, game } = state;
  document.body.classList.toggle("offline", !state.online);
  patch($("banners"), passingBanner(), table && faultBanners());
  if (!table) return;
  document.body.classList.toggle("closed", Boolean(game?.closed));
  followDraft();
  rememberThrow();
  patch($("status"), game && h("span.hint", t("target", game.target)), iconButton("menu", t("menu"), openMenu));
  const { felt, moves = [] } = scene();
  patch($("totals"), totals());
  patch($("stage"), felt, pressPrompt());
  patch($("controls"), controls(moves.filter(Boolean)));
  patch($("summary"), summary());
  patch($("sheet"), liveSheet());
  announce();
  if (table.demo && !$("demo")) mountDemo();
  if (!welcomed && needsCalibration() && !game && !table.faults.length && !$("dialog").open) {
    welcomed = true;
    openCalibration();
  }
}

async function acceptInvitation() {
  const code = new URLSearchParams(location.hash.slice(1)).get("pair");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  await pair(code);
}

async function begin() {
  await Promise.all([loadWords(), refreshMe()]);
  await acceptInvitation();
  addEventListener("hashchange", acceptInvitation);
  onChange(draw);
  follow();
  setInterval(() => state.game?.timer && redraw(), TICK_MS);
  keepAwake();
}

begin();
