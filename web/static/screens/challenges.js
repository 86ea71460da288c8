// Challenges, and their verdicts.

import { act, outsideMoves } from "../core/actions.js";
import { closeAfter, openDialog } from "../core/dialog.js";
import { smallDice } from "../core/dice.js";
import { button, h, icon } from "../core/dom.js";
import { mySeat, nameOf, redraw, state } from "../core/link.js";
import { verdictText } from "../core/news.js";
import { num, t } from "../core/words.js";
import { picture } from "./pictures.js";

const mayChallenge = (game, player) =>
  game.challengeable != null && player !== game.challengeable && game.players[player].challenges !== 0 && !game.players[player].left;

/** A phone with a seat challenges at once; a shared one asks who does. */
export function challengeButton(game) {
  const seat = mySeat();
  const allowed = seat === null ? game.challengeable != null : mayChallenge(game, seat);
  const challenge = seat === null ? openChallengers : () => act({ type: "challenge", player: seat });
  const left = game.players[seat]?.challenges;
  return button([h("span.row", icon("eye"), left != null && h("small", { "aria-hidden": true }, t("left", left))), t("challenge")], challenge, {
    class: "side",
    disabled: !allowed,
    "data-about": outsideMoves(),
  });
}

function openChallengers() {
  const suspect = state.game.challengeable;
  const challenger = ({ name, challenges, left }, player) =>
    player !== suspect &&
    !left &&
    button(challenges == null ? name : `${name} (${t("left", challenges)})`, () => closeAfter(act({ type: "challenge", player })), {
      disabled: !mayChallenge(state.game, player),
    });
  openDialog(t("whoChallenges", nameOf(suspect)), () => state.game.players.map(challenger), {
    about: () => [state.game?.id, state.game?.challengeable],
  });
}

let dismissed = null;

/** The verdict fills the felt until play goes on, or until this phone's player has seen enough. */
export function verdictScene({ id, phase, current, verdict, last_event: event }) {
  if (!verdict || event.type !== "verdict" || dismissed === `${id} ${event.id}`) return null;
  const dismiss = () => {
    dismissed = `${id} ${event.id}`;
    redraw();
  };
  return [
    h("p.eyebrow", verdict.challenger == null ? t("tableChallenged") : t("challengedBy", nameOf(verdict.challenger))),
    h("h2.long", verdictText(verdict)),
    exhibits(verdict),
    h("div.row", phase === "playing" && h("p.prompt", t("turnOf", nameOf(current))), button(t("playOn"), dismiss)),
  ];
}

/** The true tally beside the told one, and each throw beside the dice that were held from it. */
export function exhibits({ throws, true_points: truth, told_points: told }) {
  const pair = (left, right) => h("div.exhibit", h("div", left), h("div", right));
  const one = ({ thrown, held, turned, sure, before, after }, index) => {
    // With a picture of every throw, the one that matters would be hard to find.
    const matters = turned || !sure || index === throws.length - 1;
    const unused = [...thrown];
    const wasTurned = (value) => turned && (!unused.includes(value) || !unused.splice(unused.indexOf(value), 1));
    return pair(
      [h("p.hint", t("thrown")), smallDice(thrown), matters && picture(before, t("thrown"))],
      [h("p.hint", t(turned ? "heldTurned" : "held")), smallDice(held, wasTurned), matters && picture(after, t("held"))],
    );
  };
  return [pair([h("p.hint", t("truePoints")), h("b", num(truth))], [h("p.hint", t("toldPoints")), h("b", num(told))]), throws.map(one)];
}

export const winIsContested = (game) => game?.phase === "over" && !game.closed && game.challengeable != null;

/** Only the winner's rivals may give up the time for challenges, and a phone with no seat could be the winner's. */
export const mayEndChallenges = (game) => !winIsContested(game) || (mySeat() !== null && mySeat() !== game.challengeable && mySeat() !== game.winner);
