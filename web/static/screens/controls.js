// What a player can do just now, under the felt.

import { act, outsideMoves } from "../core/actions.js";
import { openDialog } from "../core/dialog.js";
import { button, h, icon } from "../core/dom.js";
import { mySeat, state } from "../core/link.js";
import { news, overruledCamera } from "../core/news.js";
import { t } from "../core/words.js";
import { challengeButton } from "./challenges.js";
import { openHold, openRetyping } from "./corrections.js";
import { openFoul } from "./fouls.js";
import { keepChoice } from "./keeping.js";
import { openPairing, openSeats } from "./phones.js";
import { picture, pictureUrl } from "./pictures.js";
import { countDice } from "./questions.js";
import { reportMistake } from "./reports.js";
import { mayPad, myPad, tally } from "./tally.js";
import { clearDraft, draft, draftAwaitsTap, sendDraft, throwKeypad, throwOnItsWay, typing } from "./typing.js";

export function controls() {
  const { game, table, me } = state;
  if (!game || table.lobby) return [];
  if (!me.paired) return [note(game), button(t("pair"), openPairing, { class: "small" })];
  if (game.closed) return [];
  const live = game.phase !== "over" && !game.paused;
  return [live && typing.shown() && throwKeypad(game), dock(game), note(game), live && otherMoves(game), table.camera && cameraMoves(live)];
}

const small = (label, onclick, props = {}) => button(t(label), onclick, { class: "small", ...props });

function otherMoves(game) {
  const playing = game.phase === "playing";
  const scoring = playing && !game.question && game.turn.points > 0;
  return h(
    "div.row.moves",
    scoring && mayPad(game) && tally(game),
    playing && small("foul", openFoul, { "data-about": outsideMoves() }),
    playing && typing.shown() && game.rules.cheating === "witness" && small("hold", openHold, { disabled: !scoring || Boolean(game.turn.waiting) }),
    // While a tap on a die keeps it, it cannot also correct it.
    keepChoice(game) && small("correct", openRetyping),
    mySeat() === null && small("takeSeat", openSeats),
  );
}

/** What to do when the camera has missed a throw, or has got one wrong. */
const cameraMoves = (live) =>
  h(
    "div.row.moves",
    live && !typing.needed() && [
      small("countAsTheyLie", countDice, { "data-about": outsideMoves() }),
      small("typeThrow", typing.toggle, { "aria-pressed": typing.shown() }),
    ],
    small("thatWasWrong", reportMistake),
  );

function dock(game) {
  // What these buttons would do changes with every move, though their words may not.
  const about = { "data-about": outsideMoves() };
  const undo = draft().length
    ? button([icon("undo"), t("clear")], clearDraft, { class: "side", ...about })
    : button([icon("undo"), t("undo")], () => act({ type: "undo" }), { class: "side", disabled: !game.can_undo, ...about });
  const [label, onclick] = mainMove(game);
  return h("div.dock", undo, button(label, onclick, { class: "bank big", disabled: !onclick, ...about }), game.rules.cheating === "witness" && challengeButton(game));
}

/** The large button's words, and what it does if it can be tapped. */
function mainMove(game) {
  const bank = () => act({ type: "bank" });
  if (draft().length) return draftAwaitsTap(game) ? [t("sendThrow", draft().length), sendDraft] : [t("bank")];
  if (throwOnItsWay() && game.phase === "playing") return [t("bank"), bank];
  if (!game.turn.can_bank) return [t("bank")];
  return [t("bankPoints", game.turn.bank_points + myPad(game)), bank];
}

/** What happened last. Corrections, undos and typed throws come with the picture, for all to check. */
function note(game) {
  const { last_event: event, throw: last } = game;
  const text = news(game);
  const seen = event.picture ?? (last?.id === event.id ? last.picture : null);
  const shown = overruledCamera(game) && state.me.paired && seen != null;
  const enlarge = () => openDialog(text, () => picture(seen, t("trayPicture")), { wide: true });
  return h("p.note.hint", shown && h("button", { onclick: enlarge }, h("img", { src: pictureUrl(seen), alt: t("trayPicture") })), text);
}
