// After a game: who cheated, and the race to the target.

import { h, range } from "../core/dom.js";
import { peek, redraw, state } from "../core/link.js";
import { num, t } from "../core/words.js";
import { colour, roundCount } from "./scores.js";

const DASHES = [null, "7 5", "0.1 4.5", "12 4", "7 4 0.1 4", "3 5"];

let previous = {};

export function summary() {
  const { game, table } = state;
  if (!game) return [];
  if (game.phase === "over") return [reveal(game), !table.lobby && race(game)];
  // Whoever starts the next game must not take the reveal from the others, so it stays until the first entry.
  if (roundCount(game) > 0 || game.id === 1) return [];
  if (previous.id !== game.id - 1) {
    const wanted = (previous = { id: game.id - 1 });
    peek(`/api/games/${wanted.id}`).then((found) => ((wanted.game = found), redraw()));
  }
  return previous.game?.reveal?.length > 0 && reveal(previous.game, t("lastReveal"));
}

export function reveal(game, title = t("revealTitle")) {
  if (!game.reveal || game.rules.cheating !== "witness") return null;
  const cheat = ({ player, round, true_points: truth, told_points: told, turned, caught, zonked }) =>
    h(
      "li",
      h("b", t(caught ? "wasCaught" : zonked ? "cheatedInVain" : "gotAway", game.players[player].name)),
      h("p.hint", t(turned ? "cheatTurned" : "cheatTold", game.players[player].round_numbers[round] + 1, truth, told)),
    );
  return h("section.card.reveal", h("h2", title), game.reveal.length ? h("ul.lines", game.reveal.map(cheat)) : h("p.hint", t("noCheats")));
}

export const race = (game) => roundCount(game) > 0 && h("section.card.stack", h("h2", t("race")), chart(game, roundCount(game)));

/** The same heights, moved just enough to be `gap` apart and no lower than `floor`. */
function apart(heights, gap, floor) {
  const order = range(heights.length).sort((one, other) => heights[one] - heights[other]);
  const moved = [];
  order.forEach((index, rank) => {
    const below = Math.max(heights[index], rank ? moved[order[rank - 1]] + gap : 0);
    moved[index] = Math.min(below, floor - gap * (order.length - 1 - rank));
  });
  return moved;
}

/** A player's score before the first round and after each, up to the last that they played. */
function runningTotals(player) {
  const totals = [0];
  for (const row of range((player.round_numbers.at(-1) ?? -1) + 1)) {
    const entry = player.round_numbers.indexOf(row);
    totals.push(totals.at(-1) + (entry < 0 ? 0 : (Number(player.rounds[entry]) || 0) - player.penalties[entry]));
  }
  return totals;
}

function chart(game, rounds) {
  const [left, right, top, bottom] = [40, 288, 10, 140];
  const lines = game.players.map(runningTotals);
  const [least, most] = [Math.min(...lines.flat()), Math.max(game.target, ...lines.flat())];
  const x = (round) => left + ((right - left) * round) / rounds;
  const y = (points) => bottom - ((bottom - top) * (points - least)) / (most - least);
  const level = (points) => [
    h("line", { x1: left, x2: right, y1: y(points), y2: y(points), class: points === game.target && "goal" }),
    h("text", { x: left - 5, y: y(points) + 3, "text-anchor": "end" }, num(points)),
  ];
  const trace = (totals, player) => h("polyline", { style: colour(player), "stroke-dasharray": DASHES[player % DASHES.length], points: totals.map((points, round) => `${x(round)},${y(points)}`).join(" ") });
  const labelHeights = apart(lines.map((totals) => y(totals.at(-1))), 15, bottom);
  const end = (totals, player) => {
    const [cx, cy] = [right + 24, labelHeights[player]];
    const leader = h("line.leader", { x1: x(totals.length - 1), y1: y(totals.at(-1)), x2: cx, y2: cy });
    return h("g", { style: colour(player) }, leader, h("circle", { cx, cy, r: 7 }), h("text", { x: cx, y: cy + 3.5 }, player + 1));
  };
  return h(
    "svg.chart",
    { viewBox: "0 0 320 160", role: "img", "aria-label": t("raceLabel", rounds) },
    [0, game.target / 2, game.target].map(level),
    h("text", { x: right, y: 157, "text-anchor": "end" }, t("rounds", rounds)),
    lines.map(trace),
    lines.map(end),
  );
}
