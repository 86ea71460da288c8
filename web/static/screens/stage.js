// The felt: whose turn it is, the dice, the points and what to do next.

import { die, dieButton, draftDice, smallDice } from "../core/dice.js";
import { button, h, icon } from "../core/dom.js";
import { questionScene, verdictScene } from "./judging.js";
import { act, mySeat, nameOf, redraw, state, tableNow } from "../core/link.js";
import { openPairing } from "./phones.js";
import { openSetup, rematch } from "./setup.js";
import { draft, openCorrection } from "./typing.js";
import { num, percent, t } from "../core/words.js";

const LONG_NAME = 14;

export function stage() {
  const { table, game } = state;
  if (table.lobby) return lobby(table.lobby);
  if (!game) return welcome();
  if (game.paused) return paused();
  if (draft().length && game.phase === "playing") return turn(game);
  if (game.question) return questionScene(game);
  const verdict = verdictScene(game);
  if (verdict) return verdict;
  if (game.phase === "over") return over(game);
  return game.phase === "roll_off" ? rollOff(game) : turn(game);
}

const heading = (text) => h("h2", { class: text.length > LONG_NAME && "long", dir: "auto" }, text);

function welcome() {
  const [label, start] = state.me.paired ? [t("newGame"), openSetup] : [t("pair"), openPairing];
  return [
    h("div.dice.throw", { "aria-hidden": true }, [1, 5, 1].map((value, index) => h("span", { style: `rotate: ${(index - 1) * 14}deg` }, die(value)))),
    heading(t("welcome")),
    h("p.hint", t("pitch")),
    button(label, () => start(), { class: "bank big" }),
  ];
}

const lobby = ({ seats }) => [
  h("p.eyebrow", t("gathering")),
  h("p.points", seats.length),
  h("p.prompt", t("seatsTaken", seats.map((seat) => seat + 1).join(", "))),
  h("p.hint", t("bankStarts")),
];

const paused = () => [
  heading(t("paused")),
  h("p.hint", t("trayIgnored")),
  state.me.paired && button(t("resume"), () => act({ type: "resume" }), { class: "bank big" }),
];

function rollOff(game) {
  const rolled = game.players.filter((player) => player.roll);
  return [
    h("p.eyebrow", t("whoStarts")),
    heading(nameOf(game.current)),
    h("div.row.rolls", rolled.map((player) => h("span.stack", smallDice([player.roll]), h("span.hint.name", player.name)))),
    h("p.prompt", t("rollOne")),
  ];
}

function over(game) {
  const winner = game.players[game.winner];
  const contested = !game.closed && game.challengeable != null;
  return [
    icon("crown"),
    heading(winner ? t("wins", winner.name) : t("gameOver")),
    winner && h("p.points.gold", num(winner.score)),
    contested && h("p.hint", t("winOpen"), " ", countdown(game)),
    state.me.paired &&
      h(
        "div.row",
        button(t("rematch"), rematch, { class: "bank" }),
        game.closed ? button(t("newGame"), () => openSetup()) : button(t("closeGame"), () => act({ type: "close" })),
      ),
  ];
}

function turn(game) {
  const { points } = game.turn;
  return [
    h(
      "div",
      h("p.eyebrow", game.last_round && `${t("lastRound")} · `, t(mySeat() === game.current ? "yourTurn" : "toPlay"), " ", countdown(game)),
      heading(nameOf(game.current)),
    ),
    h("div.dice-place", dice(game)),
    h("p.points", { class: !points && "nothing" }, h("span.unseen", t("turnPoints"), " "), h("span", { id: "points" }, num(points))),
    h("p.prompt", state.table.naming ? t(`naming.${state.table.naming}`) : prompt(game)),
    game.odds?.passes_target && h("p.warning", t("wouldPass", game.target)),
    game.odds && odds(game.odds),
  ];
}

export function prompt({ turn, rules }) {
  if (turn.waiting) return t("throwRest", turn.dice_to_roll);
  if (turn.can_bank) return t(rules.choose && turn.counts.length > 1 ? "chooseOrBank" : "throwOrBank", turn.dice_to_roll);
  if (turn.hot_dice) return t("throwHot", turn.dice_to_roll);
  if (turn.points && turn.points < turn.least_bank) return t("throwForMore", turn.dice_to_roll, turn.least_bank);
  return t("throwAll", turn.dice_to_roll);
}

function dice(game) {
  const shown = game.throw;
  if (draft().length) return draftDice(draft(), game.turn.dice_to_roll, redraw);
  if (game.turn.waiting) return h("div.dice.throw", game.turn.waiting.map((value) => h("span", die(value))), slots(game.turn.dice_to_roll));
  if (!shown?.dice.length) return h("div.dice.throw", slots(game.turn.dice_to_roll));
  const past = shown.player !== game.current || !game.turn.points;
  const one = (value, index) => {
    const scoring = shown.scoring[index];
    const label = t(scoring ? "dieScores" : "dieSpare", value);
    const props = { class: scoring ? "scoring" : "spare", style: `--tilt: ${((shown.id * 7 + index * 11) % 29) - 14}deg` };
    if (!state.me.paired) return h("span", props, die(value, { "aria-label": label }));
    return dieButton(value, `${label}. ${t("correct")}`, () => openCorrection(index), props);
  };
  return [
    h("div.dice.throw", { key: shown.id, class: past && "past", role: "group", "aria-label": t("lastThrow") }, shown.dice.map(one)),
    past && h("p.hint.name", t("throwOf", nameOf(shown.player))),
  ];
}

const slots = (count) => Array.from({ length: count }, () => h("span", h("span.slot")));

function odds({ zonk, advice, to_target: toTarget }) {
  const figure = (label, value) => h("div", h("dt", label), h("dd", value));
  return h(
    "dl.odds",
    figure(t("zonkRisk"), percent(zonk)),
    advice && figure(t("oddsSay"), t(`advice.${advice}`)),
    toTarget > 0 && figure(t("toTarget"), num(toTarget)),
  );
}

const countdown = ({ timer }) =>
  timer && h("span.clock", { role: "timer" }, t("seconds", Math.max(0, Math.ceil(timer.deadline - tableNow()))));
