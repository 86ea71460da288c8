// Pairing this phone, inviting and unpairing others, and claiming a seat.

import { closeAfter, confirm, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { mySeat, post, redraw, refreshMe, request, state } from "../core/link.js";
import { t } from "../core/words.js";

/** Pair with an invitation's code; without one, ask the table. */
export async function pair(code) {
  const answer = await post("/ui/pairing", { code });
  await refreshMe();
  return answer;
}

export function openPairing() {
  const askTable = () =>
    state.me.asking
      ? [h("p.prompt", { role: "status" }, t("holdBoth")), h("div.row.fill", { "aria-hidden": true }, h("b.cap.bank", "BANK"), h("b.cap.zonk", "ZONK"))]
      : button(t("askTable"), () => pair(), { class: "bank big" });
  const scanCode = () => [h("p.prompt", t("scanCode")), h("p", t("findCode"))];
  // With no buttons to hold, the table could not answer.
  const { buttons, asking } = state.table;
  openDialog(t("pair"), () => !state.me.paired && (buttons ? [askTable(), h("p.hint", t("orScan"))] : scanCode()));
  if (buttons && !asking) pair();
}

export function openSeats() {
  const claim = (player) => async () => {
    await closeAfter(request("PUT", "/ui/seat", { player }));
    refreshMe();
  };
  const seat = ({ name, left }, player) => {
    const taken = player !== mySeat() && state.table.seats.includes(name);
    return !left && button(taken ? t("seatTaken", name) : name, claim(player), { disabled: taken, "aria-pressed": player === mySeat() });
  };
  openDialog(t("takeSeat"), () => [
    h("p.hint", t("seatHint")),
    state.game?.players.map(seat),
    mySeat() !== null && button(t("giveUpSeat"), claim(null)),
  ]);
}

export async function openPhones() {
  let invite, phones = [], listed;
  const renew = async () => {
    invite = await post("/ui/invite");
    redraw();
  };
  const list = async () => {
    phones = (await request("GET", "/ui/phones")) ?? phones;
    redraw();
  };
  const revoke = (id) => async () => {
    const answer = await request("DELETE", `/ui/phones/${id}`, {});
    if (id !== state.me.id) renew();
    return answer;
  };
  const row = ({ id, label, seat }) =>
    h(
      "li.entry",
      { key: id },
      h("span.grow", [label, seat, id === state.me.id && t("thisPhone")].filter(Boolean).join(" · ")),
      button(t("unpair"), id === state.me.id ? () => confirm(t("unpairSelf"), t("unpairSelfHint"), t("unpair"), revoke(id)) : revoke(id), { class: "small" }),
    );
  const local = /^(localhost|127\.|\[::1\])/.test(location.hostname);
  openDialog(t("phones"), () => {
    if (!state.me.paired) return null;
    const now = JSON.stringify([state.table.phones, state.table.seats]);
    if (listed !== now) {
      listed = now;
      list();
    }
    return [
      invite && h("a", { href: invite.url }, h("img.qr", { src: invite.qr, alt: t("qrLabel") })),
      h("p.hint", t(local ? "inviteLocal" : "inviteHint")),
      h("ul.lines", phones.map(row)),
    ];
  });
  renew();
}
