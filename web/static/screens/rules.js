// The rules in force on one screen, and the form for house rules. Both follow one list of options.

import { openDialog } from "../core/dialog.js";
import { smallDice } from "../core/dice.js";
import { button, h } from "../core/dom.js";
import { num, t } from "../core/words.js";

const sixDice = (rules) => rules.dice === 6;
const POINTS = { min: 0, max: 10000, step: 50 };
const TARGET = { min: 50, max: 100000, step: 50 };

// An option has `choices`, a `number` range, or is a switch. It is left out unless its `when` holds.
const OPTIONS = {
  dice: { choices: [6, 5] },
  keeping: { choices: ["all", "choose"] },
  alike: { choices: ["plus_100_each", "plus_100_once", "multiply", "double", "fixed", "nothing"] },
  alike_points: { number: { ...POINTS, min: 50 }, when: (rules) => rules.alike === "fixed" },
  straight: { number: POINTS },
  three_pairs: { number: POINTS, when: sixDice },
  four_and_pair: { when: (rules) => sixDice(rules) && rules.three_pairs > 0 },
  two_triples: { number: POINTS, when: sixDice },
  hot_dice: { choices: ["must_throw", "may_bank"] },
  on_board: { number: POINTS },
  least_bank: { number: POINTS },
  three_zonks: { number: POINTS },
  target: { number: TARGET },
  end: { choices: ["exact", "reach", "last_round"] },
  second_target: { number: TARGET, when: (rules) => rules.end === "exact" },
  cheating: { choices: ["witness", "referee"] },
  wrong_challenges: { choices: [0, 1, 2, 3, 5, "unlimited", "zonk"], when: (rules) => rules.cheating === "witness" },
  turn_seconds: { number: { min: 0, max: 3600, step: 1 } },
  odds: {},
};

const applicable = (rules) => Object.keys(OPTIONS).filter((name) => OPTIONS[name].when?.(rules) ?? true);

/** The options that have a meaning beside the others, which is what the table accepts. */
const chosenRules = (rules) => Object.fromEntries(applicable(rules).map((name) => [name, rules[name]]));

export const presetName = (preset) => (preset ? preset[0].toUpperCase() + preset.slice(1) : t("houseRules"));

function valueText(value) {
  if (Array.isArray(value)) return value.map(num).join(" / ");
  if (typeof value === "boolean") return t(value ? "yes" : "no");
  return typeof value === "number" ? num(value) : t(`choice.${value}`);
}

export function openRules({ rules, preset }) {
  const example = (dice, points) => h("div", smallDice(dice), h("b", num(points)));
  openDialog(`${t("rules")}: ${presetName(preset)}`, () => [
    h("div.examples", example([1], 100), example([5], 50), example([1, 1, 1], 1000), example([4, 4, 4], 400)),
    h("p.hint", t("basics")),
    rulesList(rules),
  ]);
}

export function rulesList(rules) {
  const inPlay = applicable(rules).filter((name) => (rules[name] || name === "wrong_challenges") && name !== "odds");
  return h("dl.rules.lines", inPlay.map((name) => h("div", h("dt", t(`rule.${name}`)), h("dd", valueText(rules[name])))));
}

/** A button for each preset, and the form for house rules. `chosen` gives a preset's name, or the options. */
export function rulesPicker(presets, initial) {
  let rules = structuredClone(initial);
  let preset = Object.keys(presets).find((name) => JSON.stringify(presets[name]) === JSON.stringify(rules));
  const tab = (name) => {
    const choose = () => {
      preset = name;
      if (name) rules = structuredClone(presets[name]);
    };
    return button(presetName(name), choose, { class: "small", "aria-pressed": name === preset });
  };
  return {
    draw: () => [h("div.row.fill", [...Object.keys(presets), undefined].map(tab)), preset ? h("p.hint", t(`preset.${preset}`)) : rulesForm(rules)],
    chosen: () => preset ?? chosenRules(rules),
  };
}

/** Fields that edit `rules` in place. */
function rulesForm(rules) {
  if (!rules.alike_points.length) rules.alike_points = [1000, 2000, 3000];
  const field = (label, control) => h("label.field", h("span", label), control);
  const numberField = (label, owner, key, range) => {
    const oninput = ({ target }) => (owner[key] = Number(target.value));
    // Shown as typed, so that an emptied field does not jump to 0.
    return field(label, h("input", { type: "number", inputmode: "numeric", ...range, value: owner[key] || "", placeholder: 0, oninput }));
  };
  const control = (name) => {
    const { choices, number } = OPTIONS[name];
    const label = t(`rule.${name}`);
    if (name === "alike_points") return [0, 1, 2].map((at) => numberField(t("ofAKind", at + 4), rules.alike_points, at, number));
    if (number) return numberField(label, rules, name, number);
    if (!choices) return field(label, h("input", { type: "checkbox", checked: rules[name], oninput: ({ target }) => (rules[name] = target.checked) }));
    const offered = [...new Set([...choices, rules[name]])];
    const options = offered.map((value) => h("option", { value: String(value) }, valueText(value)));
    return field(label, h("select", { value: String(rules[name]), oninput: ({ target }) => (rules[name] = offered[target.selectedIndex]) }, options));
  };
  const shown = applicable(rules);
  return h("div.lines", Object.keys(OPTIONS).map((name) => shown.includes(name) && h("div", control(name))));
}
