// The felt: whose turn it is, the dice, the points and what to do next.

import { act } from "../core/actions.js";
import { die, draftDice, smallDice } from "../core/dice.js";
import { button, h, icon, range } from "../core/dom.js";
import { mySeat, nameOf, redraw, state, tableNow } from "../core/link.js";
import { num, percent, t, translated } from "../core/words.js";
import { mayEndChallenges, verdictScene, winIsContested } from "./challenges.js";
import { correctableDice, correctableDie, openBankedCorrection } from "./corrections.js";
import { keepableDice, keepChoice } from "./keeping.js";
import { openPairing } from "./phones.js";
import { countDice, questionScene } from "./questions.js";
import { openSetup, rematch } from "./setup.js";
import { draft, mostDice, throwOnItsWay } from "./typing.js";

const LONG_NAME = 14;

export const stage = () => [scene(), pressPrompt()];

/** A button on the table waits for a second press. That can happen in any scene, so this lies over it. */
function pressPrompt() {
  const { naming, ending, switching_off: switchingOff } = state.table;
  const prompt = (ending && "ending") || (switchingOff && "switchingOff") || (naming && `naming.${naming}`);
  return prompt && h("p.warning.over", { role: "alert" }, t(prompt));
}

function scene() {
  const { table, game } = state;
  if (table.lobby) return lobby(table.lobby);
  if (!game) return welcome();
  if (game.paused) return paused();
  if ((draft().length || throwOnItsWay()) && game.phase === "playing") return turn(game);
  if (game.question) return questionScene(game);
  const verdict = !game.offer && verdictScene(game);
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
    h("p.hint", t("pitch"), state.table.buttons && [" ", t("orButtons")]),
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
    statusLine(),
    game.offer ? offer(game) : h("p.prompt", t("rollOne")),
  ];
}

function over(game) {
  const winner = game.players[game.winner];
  const close = () => button(t(game.rules.cheating === "witness" ? "revealCheats" : "closeGame"), () => act({ type: "close" }));
  const again = () => [button(t("rematch"), rematch, { class: "bank" }), button(t("newGame"), () => openSetup())];
  return [
    icon("crown"),
    heading(winner ? t("wins", winner.name) : t("gameOver")),
    winner && h("p.points.gold", num(winner.score)),
    !game.closed && game.timer && h("p.prompt", t(winIsContested(game) ? "winOpen" : "closesIn"), " ", countdown(game)),
    state.me.paired && h("div.row", game.closed ? again() : mayEndChallenges(game) && close()),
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
    statusLine(),
    h("p.points", { class: !points && "nothing" }, h("span.unseen", t("turnPoints"), " "), h("span", { id: "points" }, num(points))),
    nextStep(game),
    game.odds?.passes_target && h("p.warning", t("wouldPass", game.target)),
    game.odds && odds(game.odds),
  ];
}

/** What the camera makes of the tray. The line keeps its place when it is empty, so that nothing moves. */
function statusLine() {
  const { camera, status } = state.table;
  return camera && h("p.hint.status-line", status && translated("status", status.code, status.text, status.count, status.fps));
}

function nextStep(game) {
  if (game.offer && !draft().length) return offer(game);
  return h("p.prompt", keepChoice(game) && !game.throw.held ? t("tapToKeep") : prompt(game));
}

function offer({ offer: { dice } }) {
  if (!state.me.paired) return h("p.prompt", t("offerCall", dice.join(" ")));
  return button(t("countOffer", dice.length), countDice, { class: "bank", "data-about": String(dice) });
}

export function prompt({ turn, rules }) {
  if (turn.waiting) return t("throwRest", turn.dice_to_roll);
  if (turn.can_bank) return t(rules.keeping === "choose" && turn.counts.length > 1 ? "chooseOrBank" : "throwOrBank", turn.dice_to_roll);
  if (turn.hot_dice) return t("throwHot", turn.dice_to_roll);
  if (turn.points && turn.points < turn.least_bank) return t("throwForMore", turn.dice_to_roll, turn.least_bank);
  return t("throwAll", turn.dice_to_roll);
}

function dice(game) {
  const { throw: shown, turn: now, offer: offered } = game;
  const sent = throwOnItsWay();
  const plain = (values) => values.map((value) => h("span", die(value)));
  if (draft().length) return draftDice(draft(), Math.max(draft().length, sent ? 0 : mostDice(game)), redraw);
  if (sent) return h("div.dice.throw.unsure", { key: "sent" }, plain(sent));
  if (offered) return h("div.dice.throw.unsure", { key: "offer", role: "group", "aria-label": t("offered") }, plain(offered.dice));
  if (now.waiting) return h("div.dice.throw", correctableDice(now.waiting), slots(now.dice_to_roll));
  if (shown?.held && !shown.dice.length && state.me.paired) return faceDown(shown);
  if (!shown?.dice.length) return h("div.dice.throw", slots(now.dice_to_roll));
  const past = shown.player !== game.current || !now.points;
  const tilt = (index) => `--tilt: ${((shown.id * 7 + index * 11) % 29) - 14}deg`;
  const one = (value, index) => {
    const scoring = shown.scoring[index];
    return correctableDie(value, t(scoring ? "dieScores" : "dieSpare", value), { class: scoring ? "scoring" : "spare", style: tilt(index) });
  };
  const choice = keepChoice(game);
  return [
    h("div.dice.throw", { key: shown.id, class: past && "past", role: "group", "aria-label": t("lastThrow") }, choice ? keepableDice(game, choice, tilt) : shown.dice.map(one)),
    past && h("p.hint.name", t("throwOf", nameOf(shown.player))),
  ];
}

const faceDown = ({ count, player }) => [
  h("button.dice.throw.past", { onclick: openBankedCorrection, "aria-label": t("correctBanked") }, range(count).map(() => h("span", h("span.die.face-down")))),
  h("p.hint.name", t("throwOf", nameOf(player))),
];

const slots = (count) => range(count).map(() => h("span", h("span.slot")));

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
