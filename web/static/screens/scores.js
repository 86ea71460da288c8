// Each player's way to the target, and the sheet.

import { h, icon, range } from "../core/dom.js";
import { mySeat, state } from "../core/link.js";
import { num, t } from "../core/words.js";
import { openAmend } from "./corrections.js";

const CROWD = 4;
const COLOURS = 6;

export const colour = (player) => `--seat: var(--seat-${player % COLOURS})`;

export const roundCount = (game) => Math.max(0, ...game.players.map((player) => (player.round_numbers.at(-1) ?? -1) + 1));

export function scores() {
  const { game, table, me } = state;
  if (!game || table.lobby) return [];
  return [
    h("ol.card.lanes", { "aria-label": t("scores"), class: game.players.length > CROWD && "crowded" }, game.players.map(lane)),
    buttonChallenges(game),
    sheet(game, { amendable: me.paired && !game.closed }),
  ];
}

function lane(player, index) {
  const { game, table } = state;
  const current = game.phase === "over" ? index === game.winner : index === game.current;
  const share = (points) => `width: ${Math.max(0, Math.min(100, (100 * points) / game.target))}%`;
  const tag = (text, props = {}) => h("span.tag", props, text);
  return h(
    "li.lane",
    { style: colour(index), "aria-current": current, class: (player.away || player.left) && "idle" },
    h("span.chip", { "aria-hidden": true }, index + 1),
    h(
      "span.who",
      h("bdi.name", player.name),
      index === game.winner && icon("crown"),
      index === mySeat() && tag(t("you")),
      index !== mySeat() && table.seats.includes(player.name) && h("span", { role: "img", "aria-label": t("onPhone"), title: t("onPhone") }, icon("phone")),
      player.left ? tag(t("hasLeft")) : player.away && tag(t("isAway")),
      game.rules.cheating === "witness" && !game.closed && !player.left && player.challenges != null && challengesLeft(player.challenges),
      player.owes && tag(t("owesZ"), { class: "bad", title: t(`reason.${player.owes}`) }),
    ),
    h("span.score", num(player.score)),
    h("span.way", { "aria-hidden": true }, h("i", { style: share(player.score) }), h("i", { style: share(current && game.phase === "playing" ? game.turn.points : 0) })),
  );
}

/** The CHEAT button without a seat has an allowance of its own, worth a line once it has been drawn on. */
const buttonChallenges = ({ table_challenges: left, rules, closed }) =>
  !closed && left != null && left !== rules.wrong_challenges && state.table.buttons && h("p.hint.note", t("buttonChallenges", left));

const challengesLeft = (count) =>
  h("span.challenges", { role: "img", "aria-label": t("challengesLeft", count), title: t("challengesLeft", count) }, icon("eye"), count);

export function sheet(game, { amendable = false } = {}) {
  const rounds = roundCount(game);
  if (!rounds) return null;
  const cell = (row) => (player, number) => {
    const at = player.round_numbers.indexOf(row);
    if (at < 0) return h("td");
    const amend = { onclick: () => openAmend(number, at, row), title: t("amendTitle", player.name, row + 1) };
    return h("td", amendable ? h("button", amend, entry(player, at)) : entry(player, at));
  };
  const line = (row) => h("tr", h("th", { scope: "row" }, row + 1), game.players.map(cell(row)));
  const head = (player, index) => h("th.name", { scope: "col", style: colour(index), title: player.name, dir: "auto" }, player.name);
  return h(
    "section.card.sheet",
    { class: game.players.length > CROWD && "crowded" },
    h("h2", t("sheet")),
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": t("sheet") },
      h("table", h("thead", h("tr", h("th", { scope: "col" }, h("span.unseen", t("round"))), game.players.map(head))), h("tbody", range(rounds).map(line))),
    ),
  );
}

function entry(player, at) {
  const [points, reason, penalty] = [player.rounds[at], player.reasons[at], player.penalties[at]];
  const remarks = [
    reason && reason !== "no_score" && t(`short.${reason}`),
    penalty > 0 && `−${num(penalty)}`,
    player.corrected.includes(at) && reason !== "corrected" && t("short.corrected"),
  ];
  return [
    points === "Z" ? h("span.z", { title: reason && t(`reason.${reason}`) }, "Z") : h("span", num(points)),
    remarks.map((remark) => remark && h("small", remark)),
  ];
}
