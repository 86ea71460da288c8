// The table's questions.

import { act } from "../core/actions.js";
import { button, h } from "../core/dom.js";
import { nameOf, state } from "../core/link.js";
import { t, translated } from "../core/words.js";
import { exhibits } from "./challenges.js";
import { correctableDice } from "./corrections.js";
import { marksKey, picture } from "./pictures.js";

function questionKey({ kind, options }) {
  if (options.includes("bank_and_pass")) return "all";
  if (options.includes("out_of_turn")) return "early";
  return ["unreadable", "placed"].includes(kind) && options.includes("count") ? "read" : kind;
}

export const questionText = ({ question }) =>
  translated("question", questionKey(question), question.text, question.dice.join(" "), nameOf(question.player), nameOf(question.next_player), question.unkept.join(" "));

export function questionScene(game) {
  const { question, verdict } = game;
  const option = (name) => {
    const side = ["bank", "zonk"].find((each) => question[each] === name);
    const label = h("span", t(`option.${name}`), name === question.likely && h("small", ` (${t("likely")})`));
    const answer = () => act({ type: "answer", question: question.id, option: name });
    return button([side && h("span.tag", side.toUpperCase()), label], answer, { class: side, "data-about": question.id, disabled: !state.me.paired });
  };
  const judging = question.kind === "verdict" && verdict;
  const points = game.turn.points > 0 && ` · ${t("points", game.turn.points)}`;
  const whose = judging ? game.phase === "playing" && `${t("toPlay")}: ${nameOf(game.current)}` : t("asksAbout", nameOf(question.player));
  return {
    felt: [
      whose && h("p.eyebrow", whose, points),
      h("p.prompt", questionText(game)),
      judging ? exhibits(verdict) : doubtfulThrow(question),
      question.queued > 0 && h("p.warning", t("throwsWait", question.queued)),
    ],
    moves: question.options.map(option),
  };
}

function doubtfulThrow({ id, dice, picture: pictureId }) {
  const marks = state.table.marks;
  const seen = picture(pictureId, t("trayPicture"), marks);
  return [seen && h("div.doubt", seen, marksKey(marks)), dice.length > 0 && h("div.dice.small", { key: id }, correctableDice(dice))];
}
