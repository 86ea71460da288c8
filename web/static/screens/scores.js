// Each player's way to the target, the sheet, and the summary after a game.

import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h, icon, range } from "../core/dom.js";
import { act, mySeat, nameOf, state } from "../core/link.js";
import { openRetyping } from "./typing.js";
import { num, t } from "../core/words.js";

const CROWD = 4;
const DASHES = [null, "7 5", "0.1 4.5", "12 4", "7 4 0.1 4", "3 5"];

const colour = (player) => `--seat: var(--seat-${player % 6})`;

export function scores() {
  const { game, table } = state;
  if (!game || table.lobby) return [];
  const rounds = Math.max(...game.players.map((player) => player.rounds.length));
  return [
    h("ol.card.lanes", { "aria-label": t("scores"), class: game.players.length > CROWD && "crowded" }, game.players.map(lane)),
    game.reveal && game.rules.cheating === "witness" && reveal(game),
    game.phase === "over" && rounds > 0 && h("section.card.stack", h("h2", t("race")), chart(game, rounds)),
    rounds > 0 && sheet(game, rounds),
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
      player.owes && tag(t("owesZ"), { class: "bad", title: t(`reason.${player.owes}`) }),
    ),
    h("span.score", num(player.score)),
    h("span.way", { "aria-hidden": true }, h("i", { style: share(player.score) }), h("i", { style: share(current && game.phase === "playing" ? game.turn.points : 0) })),
  );
}

function sheet(game, rounds) {
  const row = (round) => h("tr", h("th", { scope: "row" }, round + 1), game.players.map((player, index) => h("td", entry(player, index, round))));
  const head = (player, index) => h("th.name", { scope: "col", style: colour(index), title: player.name, dir: "auto" }, player.name);
  return h(
    "section.card.sheet",
    { class: game.players.length > CROWD && "crowded" },
    h("h2", { id: "sheet-title" }, t("sheet")),
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-labelledby": "sheet-title" },
      h("table", h("thead", h("tr", h("th", { scope: "col" }, h("span.unseen", t("round"))), game.players.map(head))), h("tbody", range(rounds).map(row))),
    ),
  );
}

function entry(player, index, round) {
  const points = player.rounds[round];
  if (round >= player.rounds.length) return null;
  const reason = player.reasons[round];
  const remarks = [
    reason && reason !== "no_score" && t(`short.${reason}`),
    player.penalties[round] > 0 && `−${num(player.penalties[round])}`,
    player.corrected.includes(round) && reason !== "corrected" && t("short.corrected"),
  ];
  const content = [
    points === "Z" ? h("span.z", { title: reason && t(`reason.${reason}`) }, "Z") : h("span", num(points)),
    remarks.map((remark) => remark && h("small", remark)),
  ];
  if (!state.me.paired || state.game.closed || round < player.rounds.length - 1) return content;
  return h("button", { onclick: () => openAmend(index, round), title: t("amendTitle", player.name, round + 1) }, content);
}

function openAmend(player, round) {
  const { id, players } = state.game;
  const was = players[player].rounds[round];
  let typed = was === "Z" ? "" : String(was);
  const amend = (points) => closeAfter(act({ type: "amend", player, round, points }));
  const submit = (event) => {
    event.preventDefault();
    amend(Number(typed));
  };
  const field = () =>
    h("input", { type: "number", inputmode: "numeric", min: 50, step: 50, required: true, "aria-label": t("pointsLabel"), value: typed, oninput: ({ target }) => (typed = target.value) });
  openDialog(
    t("amendTitle", nameOf(player), round + 1),
    () =>
      state.game.id === id && [
        h("form.entry", { onsubmit: submit }, field(), button(t("save"), null, { type: "submit", class: "bank" })),
        was !== "Z" && button(t("makeZ"), () => amend("Z"), { class: "zonk" }),
        state.game.throw?.player === player && state.game.current !== player && button(t("correctLast"), openRetyping),
        h("p.hint", t("amendHint")),
      ],
  );
}

function reveal(game) {
  const cheat = ({ player, round, true_points: truth, told_points: told, turned, caught }) =>
    h(
      "li",
      h("b", t(caught ? "wasCaught" : "gotAway", nameOf(player))),
      h("p.hint", t(turned ? "cheatTurned" : "cheatTold", round + 1, truth, told)),
    );
  return h("section.card", h("h2", t("revealTitle")), game.reveal.length ? h("ul.lines", game.reveal.map(cheat)) : h("p.hint", t("noCheats")));
}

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

function chart(game, rounds) {
  const [left, right, top, bottom] = [40, 288, 10, 140];
  const lines = game.players.map(({ rounds: entries, penalties }) =>
    entries.reduce((totals, points, round) => [...totals, totals.at(-1) + (Number(points) || 0) - penalties[round]], [0]),
  );
  const [least, most] = [Math.min(...lines.flat()), Math.max(game.target, ...lines.flat())];
  const x = (round) => left + ((right - left) * round) / rounds;
  const y = (points) => bottom - ((bottom - top) * (points - least)) / (most - least);
  const level = (points) => [
    h("line", { x1: left, x2: right, y1: y(points), y2: y(points), class: points === game.target && "goal" }),
    h("text", { x: left - 5, y: y(points) + 3, "text-anchor": "end" }, num(points)),
  ];
  const trace = (totals, player) => h("polyline", { style: colour(player), "stroke-dasharray": DASHES[player], points: totals.map((points, round) => `${x(round)},${y(points)}`).join(" ") });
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
