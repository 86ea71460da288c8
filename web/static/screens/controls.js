// What a player can do just now, under the felt.

import { openDialog } from "../core/dialog.js";
import { button, h, icon, remembered } from "../core/dom.js";
import { canChallenge, challenge, openFoul, picture, pictureUrl } from "./judging.js";
import { act, mySeat, redraw, state } from "../core/link.js";
import { describe, isOpenAct } from "./moments.js";
import { openPairing, openSeats } from "./phones.js";
import { openHold, throwKeypad } from "./typing.js";
import { num, t } from "../core/words.js";

const TALLY_STEP = 50;
const MOST_PAD = 10000;

let typing = false;

export function controls() {
  const { game, table, me } = state;
  if (!game || table.lobby) return [];
  if (!me.paired) return [note(game), button(t("pair"), openPairing, { class: "small" })];
  if (game.closed) return [];
  const live = game.phase !== "over" && !game.paused;
  const blind = !table.camera || table.faults.some((fault) => fault.name === "camera");
  const playing = live && game.phase === "playing";
  const scoring = playing && !game.question && game.turn.points > 0;
  const toggleTyping = () => ((typing = !typing), redraw());
  return [
    live && (blind || typing) && throwKeypad(game),
    dock(game, scoring),
    live && h(
      "div.row.fill",
      !blind && button(t("typeThrow"), toggleTyping, { class: "small", "aria-pressed": typing }),
      playing && (blind || typing) && button(t("hold"), openHold, { class: "small", disabled: !(scoring && game.throw) }),
      playing && button(t("foul"), openFoul, { class: "small" }),
      mySeat() === null && button(t("takeSeat"), openSeats, { class: "small" }),
      scoring && mySeat() === game.current && game.rules.cheating === "witness" && tally(game),
    ),
    note(game),
  ];
}

function dock(game, scoring) {
  const canBank = scoring && game.turn.can_bank;
  return h(
    "div.dock",
    button([icon("undo"), t("undo")], () => act({ type: "undo" }), { class: "side", disabled: !game.can_undo }),
    button(canBank ? t("bankPoints", game.turn.points) : t("bank"), () => act({ type: "bank" }), { class: "bank big", disabled: !canBank }),
    game.rules.cheating === "witness" && button([icon("eye"), t("challenge")], challenge, { class: "side", disabled: !canChallenge(game) }),
  );
}

// The table never says what has been padded, so this phone remembers it until the next throw shows it.
const pad = remembered("pad", {});
let padding = Promise.resolve();

const padSubject = ({ id, current, throw: shown }) => `${id} ${current} ${shown?.id}`;
const padded = (game) => (padSubject(game) === pad.get().subject ? pad.get().points : 0);
const notePad = (game, points) => pad.set({ subject: padSubject(game), points, at: game.last_event.id });

function tally(game) {
  // Going back may drop a pad or revive an old one. Setting it to nothing keeps the table and this phone agreed.
  if (["undo", "correct"].includes(game.last_event.type) && pad.get().at !== game.last_event.id) {
    notePad(game, 0);
    padding = padding.then(() => act({ type: "pad", points: 0 }));
  }
  // Quick taps are sent one after another, each counting from the last.
  const move = (step) => () => {
    padding = padding.then(async () => {
      const points = padded(game) + step;
      if (padSubject(state.game) === padSubject(game) && (await act({ type: "pad", points }))) notePad(game, points);
      redraw();
    });
  };
  const told = game.turn.points + padded(game);
  return h(
    "div.row.tally",
    { role: "group", "aria-label": t("tallyHint") },
    button("−", move(-TALLY_STEP), { "aria-label": t("tallyDown"), disabled: told <= TALLY_STEP }),
    h("output", { title: t("tallyHint") }, t("tally"), " ", h("b", num(told))),
    button("+", move(TALLY_STEP), { "aria-label": t("tallyUp"), disabled: padded(game) >= MOST_PAD }),
  );
}

/** What happened last. Corrections, undos and typed throws come with the picture, for all to check. */
function note({ last_event: event, throw: last }) {
  const text = describe(event);
  const seen = event.picture ?? (last?.id === event.id ? last.picture : null);
  const shown = isOpenAct(event) && state.me.paired && seen != null;
  const enlarge = () => openDialog(text, () => picture(seen, t("trayPicture")), { wide: true });
  return h(
    "p.note.hint",
    shown && h("button", { onclick: enlarge }, h("img", { src: pictureUrl(seen), alt: t("trayPicture") })),
    text,
  );
}
