// Challenges, and their verdicts.

import { act } from "../core/actions.js";
import { closeAfter, openDialog } from "../core/dialog.js";
import { smallDice } from "../core/dice.js";
import { button, h, sideButton } from "../core/dom.js";
import { mySeat, nameOf, state } from "../core/link.js";
import { verdictText } from "../core/news.js";
import { list, num, t } from "../core/words.js";
import { picture } from "./pictures.js";

// After the dice were passed, two turns are open. A challenge then catches a cheat in either.
const mayChallenge = ({ suspects, players }, player) =>
  suspects.some((suspect) => suspect !== player) && players[player].challenges !== 0 && !players[player].left;

/** A phone with a seat challenges at once; a shared one asks who does. */
export function challengeButton(game) {
  const seat = mySeat();
  const allowed = seat === null ? game.players.some((_, player) => mayChallenge(game, player)) : mayChallenge(game, seat);
  const challenge = seat === null ? openChallengers : () => act({ type: "challenge", player: seat });
  return allowed && sideButton("eye", t("challenge"), challenge, { "data-about": String(game.suspects) });
}

function openChallengers() {
  const challenger = ({ name, challenges }, player) =>
    mayChallenge(state.game, player) &&
    button(challenges == null ? name : `${name} (${t("left", challenges)})`, () => closeAfter(act({ type: "challenge", player })));
  openDialog(t("whoChallenges", list(state.game.suspects.map(nameOf))), () => state.game.players.map(challenger), {
    about: () => [state.game?.id, state.game?.suspects],
  });
}

let dismissed = null;

/** The verdict fills the felt until play goes on, or until this phone's player has seen enough. */
export function verdictScene({ id, verdict, last_event: event }) {
  if (!verdict || event.type !== "verdict" || dismissed === `${id} ${event.id}`) return null;
  const dismiss = () => (dismissed = `${id} ${event.id}`);
  const challenger = verdict.challenger == null ? t("tableChallenged") : t("challengedBy", nameOf(verdict.challenger));
  return {
    felt: [h("header", h("p.eyebrow", challenger), h("h2.long", verdictText(verdict))), exhibits(verdict)],
    moves: [button(t("playOn"), dismiss)],
  };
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

/** The table keeps this time for the winner's rivals, also after a verdict, which can be undone. */
export const winIsOpen = (game) => game?.phase === "over" && !game.closed && game.rules.cheating === "witness" && game.players.length > 1;

/** Only a rival may give that time up. A phone with no seat, or one that has left a seat, could be the winner's. */
export const mayEndChallenges = (game) => !winIsOpen(game) || (mySeat() !== null && mySeat() !== game.winner && !state.me.left_seat);
