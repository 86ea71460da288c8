// The standings, the list of old games, and one old game in full.

import { confirm, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { redraw, request, state } from "../core/link.js";
import { dateTime, num, percent, t } from "../core/words.js";
import { nameButton } from "./players.js";
import { presetName, rulesList } from "./rules.js";
import { sheet } from "./scores.js";
import { race, reveal } from "./summary.js";

const PAGE = 20;
const COLUMNS = ["player", "winsColumn", "bestTurn", "zonkRate", "average"];

export async function openHistory() {
  const games = [];
  let more = false;
  const page = async () => {
    more = false;
    const rows = await request("GET", `/api/games?limit=${PAGE}${games.length ? `&before=${games.at(-1).id}` : ""}`);
    games.push(...(rows ?? []));
    more = !rows || rows.length === PAGE;
    redraw();
  };
  const [standings] = await Promise.all([request("GET", "/api/standings"), page()]);
  if (!standings) return;
  const draw = () => [
    standings.length > 0 && [standingsTable(standings), h("p.hint", t("averageHint"))],
    games.length ? h("ul.lines", games.map((game) => gameRow(game, back))) : h("p.hint", t("noGames")),
    more && button(t("older"), page),
  ];
  const back = () => openDialog(t("history"), draw);
  back();
}

function standingsTable(standings) {
  const row = ({ name, wins, games, best_turn: best, zonk_rate: zonks, average }) =>
    h(
      "tr",
      h("th.name", { scope: "row" }, nameButton(name, undefined, openHistory)),
      [`${num(wins)}/${num(games)}`, num(best), percent(zonks), num(Math.round(average))].map((cell) => h("td", cell)),
    );
  return h("table.standings", h("thead", h("tr", COLUMNS.map((column) => h("th", { scope: "col" }, t(column))))), h("tbody", standings.map(row)));
}

const outcome = ({ players, winner, closed }) => (winner != null ? t("won", players[winner].name) : t(closed === false ? "inPlay" : "unfinished"));

const gameRow = (game, back) =>
  h(
    "li",
    h(
      "button.old-game",
      { onclick: () => openOldGame(game, back) },
      h("b", outcome(game)),
      h("span", game.players.map(({ name, score }) => t("nameScore", name, score)).join(" · ")),
      h("span.hint", dateTime(game.started)),
    ),
  );

async function openOldGame(row, back) {
  const path = `/api/games/${row.id}`;
  const game = row.damaged ? null : await request("GET", path);
  if (!game && !row.damaged) return;
  const remove = async () => (await request("DELETE", path, {})) && openHistory();
  const askFirst = () => confirm(t("deleteTitle"), t("deleteHint", outcome(row), dateTime(row.started)), t("delete"), remove);
  const score = ({ name, score: points }) => h("li.entry", h("div.grow", nameButton(name, row.id, openHistory)), h("b", num(points)));
  openDialog(outcome(game ?? row), () => [
    h("p.hint", dateTime(row.started)),
    h("ul.lines", row.players.map(score)),
    game ? [sheet(game), reveal(game), race(game), h("h3", `${t("rules")}: ${presetName(game.preset)}`), rulesList(game.rules)] : h("p", t("gameDamaged")),
    h(
      "div.row.fill",
      button(t("history"), back, { class: "small" }),
      game && h("a.button.small", { href: path, download: `zonk-${row.id}.json` }, t("export")),
      state.me.paired && (game ?? row).closed && button(t("delete"), askFirst, { class: "small zonk" }),
    ),
  ]);
}
