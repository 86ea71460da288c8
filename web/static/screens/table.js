// The Table screen: all that an owner would otherwise need a terminal for.

import { closeAfter, confirm, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { poll, post, request, state } from "../core/link.js";
import { toast } from "../core/toast.js";
import { has, plain, refusalText, t } from "../core/words.js";
import { openHotspot } from "./hotspot.js";
import { openReports } from "./reports.js";
import { presetName, rulesPicker } from "./rules.js";

const SLOW_REQUEST_MS = 120000; // A Pi 4 searches for the dice's size for several seconds.
const RENEW_MS = 300; // The table ends the wiring test when a phone stops renewing it.
const STATUSES = { FAIL: ["✗", "--red"], WARN: ["!", "--seat-2"], OK: ["✓", "--green"] }; // The worst comes first.

export async function openTable() {
  const table = await request("GET", "/ui/table");
  if (!table) return;
  const row = (name, onclick, { hint = t(`table.${name}Hint`), style } = {}) =>
    h("li.entry.task", h("p.grow.hint", hint), button(t(`table.${name}`), onclick, { class: style }));
  openDialog(
    t("table.title"),
    () =>
      state.me.paired && [
        h(
          "ul.lines",
          row("selfTest", openSelfTest),
          table.can_test_wiring && row("wiring", openWiringTest),
          table.can_refocus && row("refocus", refocus),
          table.has_hotspot && row("hotspot", openHotspot),
          row("rules", () => openButtonRules(table), { hint: t("table.rulesHint", presetName(table.preset)) }),
          state.table.camera && row("reports", () => openReports()),
          row("backup", downloadBackup),
          table.can_shut_down && row("shutDown", confirmShutDown, { style: "zonk" }),
        ),
        h("p.hint", t("table.version", table.version)),
      ],
  );
}

async function refocus() {
  toast(t("table.working"));
  if (await request("POST", "/ui/table/refocus", {}, SLOW_REQUEST_MS)) toast(t("table.refocused"));
}

// A plain link would save a refusal as if it were the backup.
async function downloadBackup() {
  toast(t("table.working"));
  try {
    const response = await fetch("/ui/table/backup.zip");
    if (!response.ok) return toast(refusalText(await response.json()));
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: response.headers.get("Content-Disposition").split("filename=")[1] }).click();
    setTimeout(() => URL.revokeObjectURL(href), SLOW_REQUEST_MS);
  } catch {
    toast(t("unreachable"));
  }
}

function confirmShutDown() {
  confirm(t("table.shutDown"), t("table.shutDownText"), t("table.shutDown"), async () => {
    if (!(await post("/ui/table/shutdown"))) return null;
    openDialog(t("table.shutDown"), () => h("p", { role: "status" }, t("table.shuttingDown")));
  });
}

function openSelfTest() {
  let findings = null;
  const run = async () => {
    findings = null;
    findings = (await request("POST", "/ui/table/self-test", {}, SLOW_REQUEST_MS)) ?? [];
  };
  const row = ({ status, name, text }) => {
    const [mark, colour] = STATUSES[status];
    const wrong = status !== "OK";
    return h(
      "li",
      h("b", h("span", { role: "img", "aria-label": t(`table.status.${status}`), style: `display: inline-block; width: 1.3em; color: var(${colour})` }, mark), t(`table.check.${name}`)),
      // The table's sentences are in English, so other languages put the usual remedy first.
      wrong && has(`table.remedy.${name}`) && h("p", t(`table.remedy.${name}`)),
      h("p", { lang: "en", class: wrong && !has(`table.remedy.${name}`) ? null : "hint" }, plain(text)),
    );
  };
  const worstFirst = () => Object.keys(STATUSES).flatMap((wanted) => findings.filter(({ status }) => status === wanted));
  openDialog(t("table.selfTest"), () =>
    findings ? [h("ul.lines", worstFirst().map(row)), button(t("table.again"), run)] : h("p", { role: "status" }, t("table.testing")),
  );
  run();
}

function partName(part) {
  const [name] = part.split("_");
  if (name === "buzzer") return t("table.buzzer");
  return name.startsWith("seat") ? t("table.seat", name.slice(4)) : name.toUpperCase();
}

function openWiringTest() {
  let parts = [];
  let sent = Promise.resolve();
  // One at a time, so that no renewal can arrive after the end and start the test again.
  const send = (method, body) => (sent = sent.then(() => request(method, "/ui/table/wiring-test", body)));
  const renew = async (body = {}) => (parts = (await send("PUT", body)) ?? parts);
  const stop = poll(renew, RENEW_MS);
  const end = () => {
    stop();
    send("DELETE", {});
  };
  const pin = (part) => t("table.pin", part.header_pin);
  const output = (part) =>
    button(h("span", partName(part.name), h("br"), h("small", pin(part))), () => renew({ switch_on: part.name }), { "aria-pressed": part.on });
  const input = (part) =>
    h(
      "li.entry",
      h("b.grow", partName(part.name), " ", h("span.hint", pin(part))),
      part.presses ? h("b", { style: "color: var(--green)" }, t("table.presses", part.presses)) : h("span.hint", t("table.notPressed")),
    );
  const named = (pattern) => parts.filter(({ name }) => pattern.test(name));
  openDialog(
    t("table.wiring"),
    () =>
      state.me.paired && [
        h("p.banner", { style: "margin: 0" }, t("table.wiringNotice")),
        h("h3", t("table.lamps")),
        h("p.hint", t("table.lampsHint")),
        h("div.tiles", named(/_lamp$|^buzzer$/).map(output)),
        h("h3", t("table.buttons")),
        h("p.hint", t("table.buttonsHint")),
        h("ul.lines", named(/_button$/).map(input)),
      ],
    { onclose: end },
  );
}

async function openButtonRules(table) {
  const setup = await request("GET", "/ui/setup");
  if (!setup) return;
  const picker = rulesPicker(setup.presets, table.rules);
  const save = (rules) => closeAfter(request("PUT", "/ui/table/rules", { rules }).then((saved) => saved && Object.assign(table, saved)));
  openDialog(t("table.rules"), () => [
    h("p.hint", t("table.rulesText")),
    picker.draw(),
    table.rules_chosen && button(t("table.rulesFromSettings"), () => save(null), { class: "small" }),
    button(t("save"), () => save(picker.chosen()), { class: "bank pinned" }),
  ]);
}
