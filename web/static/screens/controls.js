// What a player can do just now, under the felt. All that is seldom needed is behind More.

import { act } from "../core/actions.js";
import { closeAfter, closeDialog, openDialog } from "../core/dialog.js";
import { button, h, sideButton } from "../core/dom.js";
import { cameraWorks, nameOf, state } from "../core/link.js";
import { news, overruledCamera } from "../core/news.js";
import { t } from "../core/words.js";
import { challengeButton } from "./challenges.js";
import { mayCorrect, openHold, openRetyping } from "./corrections.js";
import { openFoul } from "./fouls.js";
import { openPairing } from "./phones.js";
import { picture, pictureUrl } from "./pictures.js";
import { reportMistake } from "./reports.js";
import { myPad } from "./tally.js";
import { clearDraft, draft, draftButton, throwKeypad, throwOnItsWay, typing } from "./typing.js";

const isLive = (game) => game.phase !== "over" && !game.paused;

/** `moves` are the buttons that the scene on the felt calls for. */
export function controls(moves) {
  const { game, table, me } = state;
  if (table.lobby) return [];
  const row = (buttons) => h("div.row.fill.moves", buttons);
  if (!me.paired) return [game && note(game), row(game?.question && moves), button(t("pair"), openPairing, { class: game ? "small" : "bank big" })];
  if (!game || game.closed) return row(moves);
  // The large place goes to Bank, or else to the scene's move if it has only one.
  const main = draftButton(game) || bankButton(game, moves) || (moves.length === 1 && moves[0]);
  return [
    note(game),
    row(moves.filter((move) => move !== main)),
    isLive(game) && !game.question && typing.shown() && throwKeypad(game),
    h("div.dock", undoButton(game), h("div.main", main), challengeButton(game), otherMoves(game).some(Boolean) && sideButton("more", t("more"), openMore)),
  ];
}

function undoButton(game) {
  if (draft().length) return sideButton("undo", t("clear"), clearDraft);
  return sideButton("undo", t("undo"), () => act({ type: "undo" }), { disabled: !game.can_undo, "data-about": state.outsideMoves });
}

function bankButton(game, moves) {
  const known = game.turn.can_bank && !throwOnItsWay();
  const possible = game.phase === "playing" && Boolean(known || throwOnItsWay());
  const label = known ? t("bankPoints", game.turn.bank_points + myPad(game)) : t("bank");
  // It keeps its place between throws, so that the thumb finds it.
  const shown = possible || (game.phase === "playing" && !moves.length);
  return shown && button(label, () => act({ type: "bank" }), { class: "bank", disabled: !possible, "data-about": game.current });
}

const openMore = () => openDialog(t("more"), () => state.game && !state.game.closed && otherMoves(state.game), { menu: true });

function otherMoves(game) {
  const playing = isLive(game) && game.phase === "playing";
  const watched = isLive(game) && !game.question && cameraWorks();
  const mayHold = playing && typing.shown() && game.rules.cheating === "witness" && game.turn.points > 0 && !game.question && !game.turn.waiting;
  const toggleKeypad = () => {
    typing.toggle();
    closeDialog();
  };
  return [
    playing && button(t("foul"), openFoul),
    mayHold && button(t("hold"), openHold),
    mayCorrect(game) && button(t("correctLast"), openRetyping),
    watched && button(t("countAsTheyLie"), () => closeAfter(act({ type: "count" }))),
    watched && button(t("typeThrow"), toggleKeypad, { "aria-pressed": typing.shown() }),
    state.table.camera && button(t("thatWasWrong"), reportMistake),
    game.give && game.players.length > 1 && giveThrow(game),
  ];
}

/** For when the table has missed the end of a turn. It needs to know only how that turn ended. */
function giveThrow({ give, stray }) {
  const ended = (how) => button(t(`ended.${how}`), () => closeAfter(act({ type: "give", throw: give.throw, ended: how })), { class: how, "data-about": give.throw });
  return [h("p", t("giveThrow", nameOf(give.player), nameOf(stray.player))), h("div.row.fill", give.can_bank && ended("bank"), ended("zonk"))];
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
