// The menu, and the dialogs that only it leads to: the players and the history.

import { openCalibration } from "./calibrate.js";
import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { act, redraw, request, state } from "../core/link.js";
import { say, spoken } from "./moments.js";
import { openPairing, openPhones, openSeats } from "./phones.js";
import { openRules } from "./rules.js";
import { MOST_PLAYERS, nameForm, openSetup } from "./setup.js";
import { lang, num, percent, t } from "../core/words.js";

const PAGE = 20;

export function openMenu() {
  const speak = ({ target }) => {
    spoken.set(target.checked);
    say(t("spokenCalls")); // Browsers speak only after a tap, and this is it.
  };
  openDialog(t("menu"), () => {
    const { game, table, me } = state;
    const running = me.paired && game && game.phase !== "over";
    const pause = game?.paused ? "resume" : "pause";
    return [
      me.paired ? button(t("newGame"), () => openSetup(), { class: "bank" }) : button(t("pair"), openPairing, { class: "bank" }),
      h(
        "div.tiles",
        running && button(t(pause), () => closeAfter(act({ type: pause }))),
        running && button(t("players"), openPlayers),
        me.paired && game && button(t("mySeat"), openSeats),
        game && button(t("rules"), openRules),
        button(t("history"), openHistory),
        me.paired && button(t("phones"), openPhones),
        me.paired && table.camera && button(t("calibrate"), openCalibration),
      ),
      window.speechSynthesis && h("label.field", t("spokenCalls"), h("input", { type: "checkbox", checked: spoken.get(), onchange: speak })),
    ];
  });
}

function openPlayers() {
  const row = ({ name, away, left }, player) =>
    !left &&
    h(
      "li.entry",
      h("b.grow.name", name),
      button(t("away"), () => act({ type: "away", player, away: !away }), { class: "small", "aria-pressed": away, "aria-label": `${t("away")}: ${name}` }),
      button(t("leave"), () => act({ type: "leave", player }), { class: "small", "aria-label": `${t("leave")}: ${name}` }),
    );
  const join = nameForm(t("join"), (name) => act({ type: "join", name }));
  openDialog(t("players"), () => {
    const { phase, players } = state.game;
    const room = players.length < MOST_PLAYERS;
    return phase !== "over" && [h("ul.lines", players.map(row)), room && join(), h("p.hint", t("playersHint"))];
  });
}

async function openHistory() {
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
  const columns = ["player", "winsColumn", "bestTurn", "zonkRate", "average"];
  const standing = (row) =>
    h(
      "tr",
      h("th.name", { scope: "row" }, row.name),
      [`${num(row.wins)}/${num(row.games)}`, num(row.best_turn), percent(row.zonk_rate), num(Math.round(row.average))].map((cell) => h("td", cell)),
    );
  openDialog(t("history"), () =>
    games.length
      ? [
          h("table.standings", h("thead", h("tr", columns.map((column) => h("th", { scope: "col" }, t(column))))), h("tbody", standings.map(standing))),
          h("p.hint", t("averageHint")),
          h("ul.lines", games.map(pastGame)),
          more && button(t("older"), page),
        ]
      : h("p.hint", t("noGames")),
  );
}

function pastGame({ id, players, winner, started }) {
  const date = new Date(started).toLocaleString(lang, { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li.entry",
    h(
      "div.grow",
      h("p", h("b", winner == null ? t("unfinished") : t("won", players[winner].name))),
      h("p", players.map(({ name, score }) => t("nameScore", name, score)).join(" · ")),
      h("p.hint", date),
    ),
    h("a.button.small", { href: `/api/games/${id}`, download: `zonk-${id}.json`, "aria-label": t("export", date) }, "JSON"),
  );
}
