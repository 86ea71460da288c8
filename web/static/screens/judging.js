// The table's questions, challenges and their verdicts, and fouls called by players.

import { closeAfter, openDialog } from "../core/dialog.js";
import { smallDice } from "../core/dice.js";
import { button, h } from "../core/dom.js";
import { act, mySeat, nameOf, redraw, state } from "../core/link.js";
import { has, num, t } from "../core/words.js";

export const pictureUrl = (id) => `/ui/pictures/${id}`;

/** Camera pictures are for paired phones. An old one may be gone, and then leaves no hole. */
export function picture(id, alt) {
  if (id == null || !state.me.paired) return null;
  const image = h("img", { src: pictureUrl(id), alt, onerror: ({ target }) => (target.style.display = "none") });
  return h("a.evidence", { href: pictureUrl(id), target: "_blank", key: id }, image);
}

export function questionText({ question: { kind, text, dice, options }, verdict }) {
  const unread = ["unreadable", "placed"].includes(kind);
  const key = `question.${options.includes("bank_and_pass") ? "all" : unread && options.includes("count") ? "read" : kind}`;
  return has(key) ? t(key, dice.join(" "), verdict && nameOf(verdict.player)) : text;
}

export function questionScene(game) {
  const { question } = game;
  const option = (name) => {
    const key = ["bank", "zonk"].find((side) => question[side] === name);
    const label = h("span", t(`option.${name}`), name === question.likely && h("small", ` (${t("likely")})`));
    const answer = () => act({ type: "answer", question: question.id, option: name });
    return button([key && h("span.tag", { style: "color: inherit" }, key.toUpperCase()), label], answer, { class: key, disabled: !state.me.paired });
  };
  const judged = question.kind === "verdict" && game.verdict;
  return [
    h("p.eyebrow", t("tableAsks")),
    h("p.prompt", questionText(game)),
    judged ? exhibits(game.verdict) : [picture(question.picture, t("trayPicture")), question.dice?.length > 0 && smallDice(question.dice)],
    h("div.row.fill", question.options.map(option)),
  ];
}

let dismissed = null;

/** The verdict has the felt until play goes on, or this phone has seen enough. */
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

export const verdictText = ({ guilty, player }) => t(guilty ? "isGuilty" : "isInnocent", nameOf(player));

function exhibits({ throws, true_points: truth, told_points: told }) {
  const pair = (left, right) => h("div.exhibit", h("div", left), h("div", right));
  const one = ({ thrown, held, turned, sure, before, after }, index) => {
    // A long turn would bury the throw that matters under pictures.
    const telling = turned || !sure || index === throws.length - 1;
    const unused = [...thrown];
    const wasTurned = (value) => turned && (!unused.includes(value) || !unused.splice(unused.indexOf(value), 1));
    return pair(
      [h("p.hint", t("thrown")), smallDice(thrown), telling && picture(before, t("thrown"))],
      [h("p.hint", t(turned ? "heldTurned" : "held")), smallDice(held, wasTurned), telling && picture(after, t("held"))],
    );
  };
  return [pair([h("p.hint", t("truePoints")), h("b", num(truth))], [h("p.hint", t("toldPoints")), h("b", num(told))]), throws.map(one)];
}

const mayChallenge = (game, player) =>
  game.challengeable != null && player !== game.challengeable && game.players[player].challenges !== 0 && !game.players[player].left;

export const canChallenge = (game) => (mySeat() === null ? game.challengeable != null : mayChallenge(game, mySeat()));

/** A phone with a seat challenges at once; a shared one asks who does. */
export function challenge() {
  if (mySeat() !== null) return act({ type: "challenge", player: mySeat() });
  const suspect = state.game.challengeable;
  const challenger = ({ name, challenges }, player) =>
    player !== suspect &&
    button(challenges == null ? name : t("challengesLeft", challenges, name), () => closeAfter(act({ type: "challenge", player })), {
      disabled: !mayChallenge(state.game, player),
    });
  openDialog(t("whoChallenges", nameOf(suspect)), () => state.game.challengeable === suspect && state.game.players.map(challenger));
}

export function openFoul() {
  let player = state.game.current;
  openDialog(t("foulTitle"), () => {
    const { game } = state;
    const choose = ({ name, left }, index) =>
      !left && button(name, () => ((player = index), redraw()), { "aria-pressed": player === index });
    const call = (reason, stray) => () => closeAfter(act({ type: "foul", player, reason, throw: stray }));
    const stray = game.throw && game.throw.player !== player;
    return (
      game.phase === "playing" && [
        h("div.row.fill", { role: "group", "aria-label": t("players") }, game.players.map(choose)),
        ["out_of_tray", "absent", "out_of_turn"].map((reason) => button(t(`reason.${reason}`), call(reason), { class: "zonk" })),
        stray && button(t("takeBackStray"), call("out_of_turn", game.throw.id), { class: "zonk" }),
        h("p.hint", t(player === game.current ? "foulNow" : "foulLater", nameOf(player))),
      ]
    );
  });
}
