// Each player's way to the target, and the sheet.

import { smallDice } from "../core/dice.js";
import { h, icon, range } from "../core/dom.js";
import { mySeat, state } from "../core/link.js";
import { num, t } from "../core/words.js";
import { openAmend } from "./corrections.js";

const CROWD = 4;
const COLOURS = 6;

export const colour = (player) => `--seat: var(--seat-${player % COLOURS})`;

export const roundCount = (game) => Math.max(0, ...game.players.map((player) => (player.round_numbers.at(-1) ?? -1) + 1));

const gameOnShow = () => !state.table.lobby && state.game;

export const totals = (game = gameOnShow()) => game && h("ol.lanes", { "aria-label": t("scores") }, game.players.map(lane));

export function liveSheet(game = gameOnShow()) {
  return game && [sheet(game, state.me.paired && !game.closed && game.question?.kind !== "verdict"), buttonChallenges(game)];
}

function lane(player, index) {
  const { game, table } = state;
  const current = game.phase === "over" ? index === game.winner : index === game.current;
  const share = (points) => `width: ${Math.max(0, Math.min(100, (100 * points) / game.target))}%`;
  const seat = index === mySeat() ? "you" : table.seats.includes(player.name) && "onPhone";
  return h(
    "li.lane",
    { style: colour(index), "aria-current": current, class: (player.away || player.left) && "idle" },
    h("span.who", h("span.chip", { "aria-hidden": true }, index + 1), h("bdi.name", player.name), seat && sign("phone", t(seat), seat)),
    h("span.score", num(player.score)),
    remark(game, player, index),
    h("span.way", { "aria-hidden": true }, h("i", { style: share(player.score) }), h("i", { style: share(current && game.phase === "playing" ? game.turn.points : 0) })),
  );
}

const sign = (name, label, style, ...text) => h("span.sign", { class: style, role: "img", "aria-label": label, title: label }, icon(name), text);

/** There is room for one thing beside a total: the one that matters most. */
function remark(game, { roll, left, away, owes, challenges }, index) {
  if (index === game.winner) return icon("crown");
  if (left || away) return h("span.tag", t(left ? "hasLeft" : "isAway"));
  if (game.phase === "roll_off") return roll && smallDice([roll]);
  if (owes) return h("span.tag.bad", { title: t(`reason.${owes}`) }, t("owesZ"));
  const challenging = game.rules.cheating === "witness" && !game.closed && game.players.length > 1 && challenges != null;
  return challenging && sign("eye", t("challengesLeft", challenges), null, challenges);
}

/** The CHEAT button without a seat has an allowance of its own, worth a line once it has been drawn on. */
const buttonChallenges = ({ table_challenges: left, rules, closed }) =>
  !closed && left != null && left !== rules.wrong_challenges && state.table.buttons && h("p.hint.note", t("buttonChallenges", left));

export function sheet(game, amendable = false) {
  const rounds = roundCount(game);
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
