// Pairing this phone, inviting and unpairing others, and claiming a seat.

import { closeAfter, confirm, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { mySeat, poll, post, refreshMe, request, state } from "../core/link.js";
import { t } from "../core/words.js";

const RENEW_MS = 60000; // An invitation runs out, and does not outlast a restart of the computer.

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
    const mine = player === mySeat();
    const midTurn = (mySeat() !== null || state.me.left_seat) && player === state.game.current && state.game.turn.points > 0;
    const barred = !mine && (state.table.seats.includes(name) ? "seatTaken" : midTurn && "seatInPlay");
    return !left && button(barred ? t(barred, name) : name, claim(mine ? null : player), { disabled: barred, "aria-pressed": mine });
  };
  openDialog(t("takeSeat"), () => state.game && [h("p.hint", t("seatHint")), state.game.players.map(seat)]);
}

export function openPhones() {
  let invite, phones = [], listed;
  const load = async () => ([invite, phones] = await Promise.all([post("/ui/invite"), request("GET", "/ui/phones")]));
  const row = ({ id, label, seat }) => {
    const revoke = () => request("DELETE", `/ui/phones/${id}`, {});
    const own = id === state.me.id;
    return h(
      "li.entry",
      h("span.grow", [label, seat, own && t("thisPhone")].filter(Boolean).join(" · ")),
      button(t("unpair"), own ? () => confirm(t("unpairSelf"), t("unpairSelfHint"), t("unpair"), revoke) : revoke, { class: "small", "data-about": id }),
    );
  };
  const local = /^(localhost|127\.|\[::1\])/.test(location.hostname);
  const draw = () => {
    // An unpairing, from whichever phone, ends every invitation.
    const now = JSON.stringify([state.table.phones, state.table.seats]);
    if (listed && listed !== now) load();
    listed = now;
    return [
      invite && h("a", { href: invite.url }, h("img.qr", { src: invite.qr, alt: t("qrLabel") })),
      h("p.hint", t(local ? "inviteLocal" : "inviteHint")),
      h("ul.lines", phones?.map(row)),
    ];
  };
  openDialog(t("phones"), () => state.me.paired && draw(), { onclose: poll(load, RENEW_MS) });
}
