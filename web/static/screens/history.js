// The standings, the list of old games, and one old game in full.

import { confirm, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { request, state } from "../core/link.js";
import { dateTime, num, percent, t } from "../core/words.js";
import { nameButton } from "./players.js";
import { presetName, rulesList } from "./rules.js";
import { sheet } from "./scores.js";
import { race, reveal } from "./summary.js";

const PAGE = 20;
const COLUMNS = ["player", "winsColumn", "bestTurn", "zonkRate", "average"];

export async function openHistory() {
  let standings, games = [], more;
  /** Reads at least the `wanted` newest games. */
  const load = async (wanted) => {
    const found = [];
    standings = (await request("GET", "/api/standings")) ?? standings;
    do {
      const page = await request("GET", `/api/games?limit=${PAGE}${found.length ? `&before=${found.at(-1).id}` : ""}`);
      if (!page) return;
      found.push(...page);
      more = page.length === PAGE;
    } while (more && found.length < wanted);
    games = found;
  };
  const draw = () => [
    standings.length > 0 && [standingsTable(standings), h("p.hint", t("averageHint"))],
    games.length ? h("ul.lines", games.map(gameRow)) : h("p.hint", t("noGames")),
    more && button(t("older"), () => load(games.length + PAGE)),
  ];
  await load(PAGE);
  if (standings) openDialog(t("history"), draw, { onreturn: () => load(games.length) });
}

function standingsTable(standings) {
  const row = ({ name, wins, games, best_turn: best, zonk_rate: zonks, average }) =>
    h(
      "tr",
      h("th.name", { scope: "row" }, nameButton(name)),
      [`${num(wins)}/${num(games)}`, num(best), percent(zonks), num(Math.round(average))].map((cell) => h("td", cell)),
    );
  return h("table.standings", h("thead", h("tr", COLUMNS.map((column) => h("th", { scope: "col" }, t(column))))), h("tbody", standings.map(row)));
}

const outcome = ({ players, winner, closed }) => (winner != null ? t("won", players[winner].name) : t(closed === false ? "inPlay" : "unfinished"));

const gameRow = (game) =>
  h(
    "li",
    h(
      "button.old-game",
      { onclick: () => openOldGame(game) },
      h("b", outcome(game)),
      h("span", game.players.map(({ name, score }) => t("nameScore", name, score)).join(" · ")),
      h("span.hint", dateTime(game.started)),
    ),
  );

async function openOldGame(row) {
  const path = `/api/games/${row.id}`;
  let game, deleted;
  const load = async () => {
    if (!row.damaged && !deleted) game = (await request("GET", path)) ?? game;
  };
  const remove = async () => (deleted = await request("DELETE", path, {}));
  const askFirst = () => confirm(t("deleteTitle"), t("deleteHint", outcome(row), dateTime(row.started)), t("delete"), remove);
  const score = ({ name, score: points }) => h("li.entry", h("div.grow", nameButton(name, row.id)), h("b", num(points)));
  const draw = () => [
    h("h3", outcome(game ?? row)),
    h("ul.lines", (game ?? row).players.map(score)),
    game ? [sheet(game), reveal(game), race(game), h("h3", `${t("rules")}: ${presetName(game.preset)}`), rulesList(game.rules)] : h("p", t("gameDamaged")),
    h(
      "div.row.fill",
      game && h("a.button.small", { href: path, download: `zonk-${row.id}.json` }, t("export")),
      state.me.paired && (game ?? row).closed && button(t("delete"), askFirst, { class: "small zonk" }),
    ),
  ];
  await load();
  if (game || row.damaged) openDialog(dateTime(row.started), () => !deleted && draw(), { onreturn: load });
}
