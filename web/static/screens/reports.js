// "That was wrong": saving the last moments of play, and fetching the reports that were saved.

import { openDialog } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { peek, poll, post } from "../core/link.js";
import { dateTime, t } from "../core/words.js";

const POLL_MS = 2000;

export async function reportMistake() {
  if (await post("/ui/reports")) openReports(t("reportSaved"));
}

export function openReports(title = t("table.reports")) {
  let reports = null;
  const row = ({ id, saved, ready }) =>
    h(
      "li.entry",
      { key: id },
      h("div.grow", h("p", `${id} · ${dateTime(saved)}`), !ready && h("p.hint", t("reportWaits"))),
      ready && h("a.button.small", { href: `/ui/reports/${id}.zip`, download: "" }, t("download")),
    );
  const stop = poll(async () => (reports = (await peek("/ui/reports")) ?? reports), POLL_MS);
  const draw = () => [h("p.hint", t("reportHint")), reports?.length === 0 ? h("p", t("noReports")) : h("ul.lines", reports?.map(row))];
  openDialog(title, draw, { onclose: stop });
}
