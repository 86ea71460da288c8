// The felt: whose turn it is, the dice, the points and what to do next.

import { act } from "../core/actions.js";
import { die, draftDice } from "../core/dice.js";
import { button, h, icon, range } from "../core/dom.js";
import { mySeat, nameOf, state, tableNow } from "../core/link.js";
import { num, percent, t, translated } from "../core/words.js";
import { mayEndChallenges, verdictScene } from "./challenges.js";
import { correctableDice, correctableDie, mayCorrect, openBankedCorrection } from "./corrections.js";
import { keepableDice, keepChoice } from "./keeping.js";
import { questionScene } from "./questions.js";
import { openSetup, rematch } from "./setup.js";
import { myPad, tally } from "./tally.js";
import { draft, droppedDraft, mostDice, throwOnItsWay } from "./typing.js";

const LONG_NAME = 14;

/** A button on the table waits for a second press. That can happen in any scene, so this lies over it. */
export function pressPrompt() {
  const { naming, ending, switching_off: switchingOff } = state.table;
  const prompt = (ending && "ending") || (switchingOff && "switchingOff") || (naming && `naming.${naming}`);
  return prompt && h("p.warning.over", { role: "alert" }, t(prompt));
}

/** What lies on the `felt` now, and the buttons for the `moves` that it calls for. */
export function scene() {
  const { table, game } = state;
  if (table.lobby) return lobby(table.lobby);
  if (!game) return welcome();
  if ((draft().length || throwOnItsWay()) && game.phase === "playing") return turn(game);
  // A turn can be challenged during a pause, but no other question is answered then.
  if (game.question && (!game.paused || game.question.kind === "verdict")) return questionScene(game);
  const verdict = !game.offer && verdictScene(game);
  if (verdict) return verdict;
  if (game.paused) return paused();
  if (game.phase === "over") return over(game);
  return game.phase === "roll_off" ? rollOff(game) : turn(game);
}

const heading = (text) => h("h2", { class: text.length > LONG_NAME && "long", dir: "auto" }, text);

const mainMove = (label, onclick, props = {}) => button(label, onclick, { class: "bank", ...props });

const welcome = () => ({
  felt: [
    h("div.dice.throw", { "aria-hidden": true }, [1, 5, 1].map((value, index) => h("span", { style: `rotate: ${(index - 1) * 14}deg` }, die(value)))),
    heading(t("welcome")),
    h("p.hint", t("pitch"), state.table.buttons && [" ", t("orButtons")]),
  ],
  moves: [mainMove(t("newGame"), openSetup)],
});

const lobby = ({ seats }) => ({
  felt: [
    h("p.eyebrow", t("gathering")),
    h("p.points", seats.length),
    h("p.prompt", t("seatsTaken", seats.map((seat) => seat + 1).join(", "))),
    h("p.hint", t("bankStarts")),
  ],
});

const paused = () => ({
  felt: [heading(t("paused")), h("p.hint", t("trayIgnored"))],
  moves: [mainMove(t("resume"), () => act({ type: "resume" }))],
});

const rollOff = (game) => ({
  felt: [
    h("div", h("p.eyebrow", t("whoStarts")), heading(nameOf(game.current))),
    h("div.dice-place", game.offer ? uncounted(game.offer.dice) : h("div.dice.throw", slots(1))),
    statusLine(),
    nextStep(game, t("rollOne")),
  ],
  moves: [countButton(game)],
});

function over(game) {
  const winner = game.players[game.winner];
  const close = button(t(game.rules.cheating === "witness" ? "revealCheats" : "closeGame"), () => act({ type: "close" }));
  return {
    felt: [
      icon("crown"),
      heading(winner ? t("wins", winner.name) : t("gameOver")),
      winner && h("p.points.gold", num(winner.score)),
      !game.closed && game.timer && h("p.prompt", t(game.challengeable == null ? "closesIn" : "winOpen"), " ", countdown(game)),
    ],
    moves: game.closed ? [mainMove(t("rematch"), rematch), button(t("newGame"), openSetup)] : [mayEndChallenges(game) && close],
  };
}

function turn(game) {
  const whose = h("p.eyebrow", game.last_round && `${t("lastRound")} · `, t(mySeat() === game.current ? "yourTurn" : "toPlay"), " ", countdown(game));
  return {
    felt: [
      h("header", whose, heading(nameOf(game.current))),
      h("div.dice-place", dice(game)),
      statusLine(),
      tally(game),
      nextStep(game, keepChoice(game) && !game.throw.held ? t("tapToKeep") : prompt(game)),
      game.odds && odds(game),
    ],
    moves: [countButton(game)],
  };
}

/** What the camera makes of the tray. The line keeps its place when it is empty, so that nothing moves. */
function statusLine() {
  const { camera, status } = state.table;
  return camera && h("p.hint.status-line", status && translated("status", status.code, status.text, status.count, status.fps));
}

function nextStep({ offer }, usual) {
  if (droppedDraft()) return h("p.warning", { role: "alert" }, droppedDraft());
  return h("p.prompt", offer && !state.me.paired ? t("offerCall", offer.dice.join(" ")) : usual);
}

function countButton({ offer, turn: now, rules }) {
  if (!offer || draft().length) return null;
  const passedOn = now.can_bank && offer.dice.length === rules.dice && !now.counts.includes(rules.dice); // They count after the bank.
  return !passedOn && mainMove(t("countOffer", offer.dice.length), () => act({ type: "count" }), { "data-about": String(offer.dice) });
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
  if (draft().length) return draftDice(draft(), Math.max(draft().length, sent ? 0 : mostDice(game)));
  if (sent || offered) return uncounted(sent ?? offered.dice);
  if (now.waiting) return h("div.dice.throw", correctableDice(now.waiting), slots(now.dice_to_roll));
  if (shown?.held && !shown.dice.length && mayCorrect(game)) return faceDown(shown);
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

const uncounted = (values) =>
  h("div.dice.throw.unsure", { key: "uncounted", role: "group", "aria-label": t("offered") }, values.map((value) => h("span", die(value))));

const faceDown = ({ count, player }) => [
  h("button.dice.throw.past", { onclick: openBankedCorrection, "aria-label": t("correctBanked") }, range(count).map(() => h("span", h("span.die.face-down")))),
  h("p.hint.name", t("throwOf", nameOf(player))),
];

const slots = (count) => range(count).map(() => h("span", h("span.slot")));

/** The table's figures leave out a pad, which only this phone knows of. */
function odds(game) {
  const { odds: { zonk, advice, to_target: toTarget }, turn: now, rules, target } = game;
  const pad = myPad(game);
  const toGo = toTarget - pad;
  const mustLandOnTarget = rules.end === "exact" && target === rules.target;
  if (mustLandOnTarget && (now.bank_points ?? now.points) - now.points > toGo) return h("p.warning", t("wouldPass", target));
  const figure = (label, value) => h("div", h("dt", label), h("dd", value));
  return h(
    "dl.odds",
    figure(t("zonkRisk"), percent(zonk)),
    advice && !pad && figure(t("oddsSay"), t(`advice.${advice}`)),
    toGo >= 0 && figure(t("toTarget"), num(toGo)),
  );
}

const countdown = ({ timer }) =>
  timer && h("span.clock", { role: "timer" }, t("seconds", Math.max(0, Math.ceil(timer.deadline - tableNow()))));
