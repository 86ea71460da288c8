// Announcing each move: to a screen reader, aloud, and with a moment that takes over the felt.

import { die, smallDice } from "../core/dice.js";
import { $, h, patch, range } from "../core/dom.js";
import { nameOf, state, toast } from "../core/link.js";
import { news, sentences } from "../core/news.js";
import { guarding } from "../core/taps.js";
import { num, t, translated } from "../core/words.js";
import { questionText } from "./questions.js";
import { say } from "./speech.js";
import { prompt } from "./stage.js";
import { draft } from "./typing.js";

const MOMENT_MS = 2200;
const RAIN_MS = 3200;

function call(game, before) {
  const event = game.last_event;
  if (game.question) return questionText(game);
  if (game.winner != null) return game.winner === before.winner ? news(game) : sentences([news(game), t("wins", nameOf(game.winner))]);
  if (game.phase === "over" || game.paused) return news(game);
  if (game.phase === "roll_off") return sentences([news(game), `${nameOf(game.current)}.`, t("rollOne")]);
  const moved = game.current !== before.current || game.phase !== before.phase || game.id !== before.id;
  const points = game.turn.points > 0 && ["throw", "correct"].includes(event.type);
  const next = points ? `${t("points", game.turn.points)}. ${prompt(game)}` : moved && t("turnOf", nameOf(game.current));
  return sentences([news(game), next]);
}

let momentTimer;

function endMoment() {
  clearTimeout(momentTimer);
  guarding(() => {
    patch($("moment"));
    $("stage").classList.remove("covered");
  });
}

function show(kind, content, ms = MOMENT_MS) {
  patch($("moment"), h("div.moment", { class: kind, onclick: endMoment }, content));
  $("stage").classList.toggle("covered", kind !== "win");
  momentTimer = setTimeout(endMoment, ms);
}

function moment(game, before) {
  const event = game.last_event;
  const decided = game.verdict?.guilty != null && (game.verdict.id !== before.verdict?.id || before.verdict.guilty == null);
  const raindrop = (index) => die((index % 6) + 1, { style: `--x: ${(index * 37) % 94}%; --delay: ${((index * 7) % 16) / 10}s` });
  const cause = game.throw?.id === event.id && smallDice(game.throw.dice);
  const happened = (...types) => game.announcements.find(({ type }) => types.includes(type));
  const [zonk, bank, target] = [happened("zonk", "foul"), happened("bank"), happened("target")];
  endMoment();
  if (event.type === "undo") return;
  if (decided) {
    const outcome = game.verdict.guilty ? "guilty" : "innocent";
    show(outcome, [h("b", t(`option.${outcome}`)), nameOf(game.verdict.player)]);
  } else if (game.winner != null && before.winner == null) {
    show("win", range(18).map(raindrop), RAIN_MS);
  } else if (target) {
    show("hot", [h("b", num(target.target)), news(game)]);
  } else if (zonk) {
    const banked = bank && h("p", t("event.bank", nameOf(bank.player), bank.points));
    show("zonk", [banked, h("b", "Zonk"), cause, h("p", nameOf(zonk.player), h("br"), t(`reason.${zonk.reason}`))]);
  } else if (game.turn?.hot_dice && (!before.turn?.hot_dice || game.throw?.id !== before.throw?.id)) {
    show("hot", [h("b", t("hotDice")), cause, t("allScored")]);
  }
}

let seen = null;

/** Announces whatever is new since the last drawing. What was already so when the page opened is no news. */
export function announce() {
  const { game, table } = state;
  const before = seen;
  seen = { game, table };
  if (!before) return;
  const { refusal } = table;
  if (refusal && refusal.id !== before.table.refusal?.id) toast(`${buttonName(refusal.button)}: ${translated("error", refusal.code, refusal.text)}`);
  if (!game) return;
  if (draft().length) endMoment();
  const taken = table.seats.find((name) => !before.table.seats.includes(name) && before.game?.players.some((player) => player.name === name));
  if (taken) toast(t("seatClaimed", taken));
  // Setting dice aside is never announced, since a call or a stamp could point at a turned die.
  const moved = game.id !== before.game?.id || game.last_event.id !== before.game.last_event.id;
  if (moved && game.last_event.type !== "hold") {
    callOut(call(game, before.game ?? {}));
    moment(game, before.game ?? {});
  } else if (game.offer && String(game.offer.dice) !== String(before.game?.offer?.dice)) {
    callOut(t("offerCall", game.offer.dice.join(" ")));
    endMoment();
  }
}

const buttonName = (button) => (button.startsWith("seat") ? t("seatsTaken", button.slice("seat".length)) : button.toUpperCase());

function callOut(text) {
  patch($("call"), h("p", { key: performance.now() }, text));
  say(text);
}
