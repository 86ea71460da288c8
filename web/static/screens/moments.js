// Events in words, for the eye, for a screen reader and aloud; and the moments that take over the felt.

import { die, smallDice } from "../core/dice.js";
import { $, h, patch, range, remembered } from "../core/dom.js";
import { questionText, verdictText } from "./judging.js";
import { nameOf, state, toast } from "../core/link.js";
import { prompt } from "./stage.js";
import { draft } from "./typing.js";
import { has, lang, t } from "../core/words.js";

const MOMENT_MS = 2200;
const RAIN_MS = 3200;

export const spoken = remembered("spoken", false);

const typedByHand = ({ id, source }) => id === state.game.throw?.id && source === "phone" && state.table.camera;

export const isOpenAct = (event) => ["correct", "amend", "undo"].includes(event.type) || typedByHand(event);

export const describe = (event) => [typedByHand(event) && t("event.typed"), happening(event)].filter(Boolean).join(" ");

function happening(event) {
  const { game } = state;
  const name = event.name ?? nameOf(event.player);
  switch (event.type) {
    case "zonk":
    case "foul":
      return t(`event.${event.type}`, name, t(`reason.${event.reason}`).toLowerCase());
    case "bank":
      return t("event.bank", name, event.points);
    case "amend":
      return t("event.amend", name, event.points);
    case "away":
      return t(event.away ? "event.away" : "event.back", name);
    case "undo":
      return has(`undone.${event.undone}`) ? t("event.undid", t(`undone.${event.undone}`)) : t("event.undo");
    case "verdict":
      return game.verdict?.guilty == null ? "" : verdictText(game.verdict);
    default:
      return has(`event.${event.type}`) ? t(`event.${event.type}`, name, event.dice?.join(" ")) : "";
  }
}

export function say(text) {
  if (!spoken.get() || !window.speechSynthesis) return;
  const words = new SpeechSynthesisUtterance(text);
  words.lang = lang === "nb" ? "nb-NO" : "en-GB";
  speechSynthesis.cancel();
  speechSynthesis.speak(words);
}

function call(game, before) {
  const event = game.last_event;
  if (game.question) return questionText(game);
  if (game.winner != null) return game.winner === before.winner ? describe(event) : t("wins", nameOf(game.winner));
  if (game.phase === "over" || game.paused) return describe(event);
  if (game.phase === "roll_off") return `${nameOf(game.current)}. ${t("rollOne")}`;
  const moved = game.current !== before.current || game.phase !== before.phase || game.id !== before.id;
  const points = game.turn.points > 0 && ["throw", "hold", "correct"].includes(event.type);
  const next = points ? `${t("points", game.turn.points)}. ${prompt(game)}` : moved && t("turnOf", nameOf(game.current));
  return [describe(event), next].filter(Boolean).join(" ");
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
  endMoment();
  if (event.type === "undo") return;
  if (decided) {
    const outcome = game.verdict.guilty ? "guilty" : "innocent";
    show(outcome, [h("b", t(`option.${outcome}`)), nameOf(game.verdict.player)]);
  } else if (game.winner != null && before.winner == null) {
    show("win", range(18).map(raindrop), RAIN_MS);
  } else if (event.type === "zonk" || event.type === "foul") {
    show("zonk", [h("b", "Zonk"), cause, h("p", nameOf(event.player), h("br"), t(`reason.${event.reason}`))]);
  } else if (game.turn?.hot_dice && (!before.turn?.hot_dice || game.throw?.id !== before.throw?.id)) {
    show("hot", [h("b", t("hotDice")), cause, t("allScored")]);
  }
}

let seen = { game: undefined, seats: undefined };

/** Mark whatever is new since the last drawing. What was already so when the page opened is no news. */
export function announce() {
  const { game, table } = state;
  const before = seen;
  seen = { game, seats: table.seats };
  if (before.game === undefined || !game) return;
  if (draft().length) endMoment();
  const taken = table.seats.find((name) => !before.seats.includes(name));
  if (taken) toast(t("seatClaimed", taken));
  if (game.id === before.game?.id && game.last_event.id === before.game.last_event.id) return;
  const text = call(game, before.game ?? {});
  patch($("call"), h("p", { key: game.version }, text));
  say(text);
  moment(game, before.game ?? {});
}
