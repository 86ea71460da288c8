// The card that tells guests how to reach the table on its own Wi-Fi.

import { openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { request, state } from "../core/link.js";
import { t } from "../core/words.js";

export async function openHotspot() {
  const card = await request("GET", "/ui/table/hotspot");
  if (!card) return;
  const step = (title, qr, ...lines) => h("div", h("h3", t(title)), h("img.qr", { src: qr, alt: t(title) }), lines);
  const join = step("hotspot.join", card.join_qr, h("b", card.name), h("p", t("hotspot.password"), " ", h("code", card.password)));
  const open = step("hotspot.open", card.url_qr, h("b", new URL(card.url).host), h("p", t("hotspot.noInternet")));
  openDialog(t("table.hotspot"), () => state.me.paired && [
    card.problem && h("p.banner", `${t("hotspot.problem")} ${card.problem}`),
    h("div.wifi-card", h("h2", "Zonk Table"), join, open, h("p", t("hotspot.when"))),
    button(t("hotspot.print"), () => window.print()),
  ]);
}
