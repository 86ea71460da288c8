// Draws the page from the table's state, each time it changes.

import { openCalibration } from "./screens/calibrate.js";
import { controls } from "./screens/controls.js";
import { $, button, h, iconButton, patch } from "./core/dom.js";
import { follow, onChange, post, refreshMe, state } from "./core/link.js";
import { openMenu } from "./screens/menu.js";
import { announce } from "./screens/moments.js";
import { pair } from "./screens/phones.js";
import { scores } from "./screens/scores.js";
import { stage } from "./screens/stage.js";
import { has, lang, loadWords, t, translated } from "./core/words.js";

const TICK_MS = 500;

function banners() {
  const { table, me, online } = state;
  if (!online) return h("p.banner.bad", t("offline"));
  const calibrate = () => me.paired && button(t("calibrate"), openCalibration, { class: "small" });
  const fault = ({ name, text }) =>
    h("div.banner.bad", h("p", translated("fault", name, text), name === "camera" && ` ${t("typeMeanwhile")}`, has(`fault.${name}`) && h("small", { lang: "en" }, text)), name === "calibration" && calibrate());
  const uncalibrated = needsCalibration() && !table.faults.some(({ name }) => name === "calibration" || name === "camera");
  return [
    table.faults.map(fault),
    table.asking && !me.asking && h("p.banner", t("someoneAsks")),
    uncalibrated && h("div.banner", h("p", t("uncalibrated")), calibrate()),
  ];
}

const needsCalibration = () => state.me.paired && state.table.camera && !state.table.calibrated;

let welcomed = false;
let demoMounted = false;

async function mountDemo() {
  demoMounted = true;
  const section = h("section", { id: "demo" });
  $("play").before(section);
  section.parentNode.classList.add("demo");
  if (!state.me.paired) await pair();
  (await import("/ui/demo/demo.js")).mount(section, { post, lang });
}

function draw() {
  const { table, game } = state;
  document.body.classList.toggle("offline", !state.online);
  patch($("banners"), (table || !state.online) && banners());
  if (!table) return;
  patch($("status"), game && h("span.hint", t("target", game.target)), iconButton("menu", t("menu"), openMenu));
  patch($("stage"), stage());
  patch($("controls"), controls());
  patch($("scores"), scores());
  announce();
  if (table.demo && !demoMounted) mountDemo();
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
  setInterval(() => state.game?.timer && state.table && patch($("stage"), stage()), TICK_MS);
}

begin();
