// Announcing each move: to a screen reader, aloud, and with a moment that takes over the felt.

import { die, smallDice } from "../core/dice.js";
import { $, h, patch, range } from "../core/dom.js";
import { nameOf, state } from "../core/link.js";
import { news, sentence, sentences } from "../core/news.js";
import { toast } from "../core/toast.js";
import { num, t, translated } from "../core/words.js";
import { questionText } from "./questions.js";
import { say } from "./speech.js";
import { prompt } from "./stage.js";
import { draft, droppedDraft } from "./typing.js";

const MOMENT_MS = 2200;
const RAIN_MS = 3200;

/** What to say after the news: the question, the winner, or whose turn it is and what they may do. */
function outlook(game, before) {
  if (game.question) return [questionText(game)];
  if (game.winner != null) return [game.winner !== before.winner && t("wins", nameOf(game.winner))];
  if (game.phase === "over" || game.paused) return [];
  if (game.phase === "roll_off") return [`${nameOf(game.current)}.`, t("rollOne")];
  const moved = game.current !== before.current || game.phase !== before.phase || game.id !== before.id;
  const scored = game.turn.points > 0 && game.announcements.some(({ type }) => type === "throw" || type === "correct");
  return [moved && t("turnOf", nameOf(game.current)), scored && `${t("points", game.turn.points)}. ${prompt(game)}`];
}

let momentTimer;

function endMoment() {
  clearTimeout(momentTimer);
  patch($("moment"));
}

function show(kind, content, ms = MOMENT_MS) {
  patch($("moment"), h("div.moment", { class: kind, onclick: endMoment }, content));
  momentTimer = setTimeout(endMoment, ms);
}

function moment(game, before) {
  const event = game.last_event;
  const decided = game.verdict?.guilty != null && (game.verdict.id !== before.verdict?.id || before.verdict.guilty == null);
  const raindrop = (index) => die((index % 6) + 1, { style: `--x: ${(index * 37) % 94}%; --delay: ${((index * 7) % 16) / 10}s` });
  const cause = game.throw?.id === event.id && smallDice(game.throw.dice);
  const happened = (...types) => game.announcements.find(({ type }) => types.includes(type));
  const [zonk, bank, target] = [happened("zonk", "foul"), happened("bank"), happened("target")];
  const banked = bank && h("p", sentence(bank));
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
    show("zonk", [banked, h("b", "Zonk"), cause, h("p", nameOf(zonk.player), h("br"), t(`reason.${zonk.reason}`))]);
  } else if (game.turn?.hot_dice && (!before.turn?.hot_dice || game.throw?.id !== before.throw?.id)) {
    show("hot", [banked, h("b", t("hotDice")), cause, t("allScored")]);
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
  // The phone that took the seat may hear of it late, when the message would cover the answer to its next tap.
  if (taken && taken !== state.me.seat) toast(t("seatClaimed", taken));
  // Setting dice aside is never announced, since a call or a stamp could point at a turned die.
  const moved = game.id !== before.game?.id || game.last_event.id !== before.game.last_event.id;
  if (moved && game.last_event.type !== "hold") {
    callOut(sentences([news(game), ...outlook(game, before.game ?? {})]));
    if (!droppedDraft()) moment(game, before.game ?? {});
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
