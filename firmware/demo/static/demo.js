// The simulated tray, its hand and its button panel, beside the real scoreboard.

import { button, h, loadImage, patch } from "/ui/static/core/dom.js";
import { onChange, peek, post, redraw, state } from "/ui/static/core/link.js";
import { lang } from "/ui/static/core/words.js";

const TEXT = {
  en: {
    picture: "The simulated tray, as the camera sees it",
    about: "The real reader scores these drawn pictures, and the buttons are on mock pins. Hold UNDO to pause, or a seat to join or go away.",
    throw: "Throw the dice",
    gentle: "Gently",
    cup: "Cup",
    hold: "Set aside",
    turn: "Cheat: turn a die",
    throw_out: "Throw too hard",
    seat: "Seat",
    "tip.start": "Press BANK to start. For more than two players, first tap ZONK or the seats.",
    "tip.rollOff": "Throw one die for each player.",
    "tip.throw": "Throw the dice. To end the game, hold BANK for five seconds and then press ZONK.",
    "tip.bank": "Throw again, or press BANK.",
    "tip.offer": "The camera saw no roll. BANK counts the dice.",
    "tip.question": "The table asks. Answer with BANK or ZONK.",
    "tip.paused": "BANK resumes the game.",
    "tip.won": "CHEAT challenges the win.",
  },
  nb: {
    picture: "Det simulerte brettet, slik kameraet ser det",
    about: "Den ekte leseren teller på disse tegnede bildene, og knappene er simulerte. Hold inne UNDO for pause, eller en plass for å bli med eller gå fra.",
    throw: "Kast terningene",
    gentle: "Forsiktig",
    cup: "Beger",
    hold: "Legg til side",
    turn: "Juks: snu en",
    throw_out: "Kast for hardt",
    seat: "Plass",
    "tip.start": "Trykk BANK for å starte. Er dere flere enn to, trykk først ZONK eller plassene.",
    "tip.rollOff": "Kast én terning for hver spiller.",
    "tip.throw": "Kast terningene. Vil du avslutte, hold BANK i fem sekunder og trykk så ZONK.",
    "tip.bank": "Kast igjen, eller trykk BANK.",
    "tip.offer": "Kameraet så ikke noe kast. BANK teller terningene.",
    "tip.question": "Bordet spør. Svar med BANK eller ZONK.",
    "tip.paused": "BANK fortsetter spillet.",
    "tip.won": "CHEAT utfordrer seieren.",
  },
}[lang];

const MOVING_MS = 40;
const STILL_MS = 200;
const SHORTEST_PRESS_MS = 90; // The table takes a shorter one for electrical noise.

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

let demo = { lit: [], moving: false, moves: [] };
let frame = null;

const held = new Set();
let edges = Promise.resolve();

/** Edges reach the pins one at a time and in order, however quickly they are made. */
function setKey(name, down) {
  if (held.has(name) === down) return;
  held[down ? "add" : "delete"](name);
  edges = edges.then(async () => {
    await post(`/ui/demo/buttons/${name}`, { down });
    await pause(SHORTEST_PRESS_MS);
  });
  redraw();
}

function key(name, label, props = {}) {
  const byKeyboard = (down) => (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    setKey(name, down);
  };
  return h(
    "button.demo-key",
    {
      class: [`demo-${name}`, demo.lit.includes(name) && "lit", held.has(name) && "down"].filter(Boolean).join(" "),
      "data-repeats": true,
      onpointerdown(event) {
        event.currentTarget.setPointerCapture(event.pointerId);
        setKey(name, true);
      },
      onlostpointercapture: () => setKey(name, false),
      onkeydown: byKeyboard(true),
      onkeyup: byKeyboard(false),
      onblur: () => setKey(name, false),
      // A screen reader sends only a click.
      onclick: ({ detail }) => detail === 0 && [true, false].forEach((down) => setKey(name, down)),
      oncontextmenu: (event) => event.preventDefault(),
      ...props,
    },
    label,
  );
}

function move(name, style) {
  const ask = async () => (demo = (await post(`/ui/demo/moves/${name}`)) ?? demo);
  return button(TEXT[name], ask, { class: style, disabled: !demo.moves.includes(name) });
}

function tip({ game, table } = state) {
  if (!game || game.closed || table.lobby) return "start";
  if (game.paused) return "paused";
  if (game.question) return "question";
  if (game.phase === "over") return "won";
  if (game.offer && !game.turn.can_bank) return "offer";
  if (game.phase === "roll_off") return "rollOff";
  return game.turn.can_bank ? "bank" : "throw";
}

const draw = () => [
  h("div.demo-tray", h("img", { src: frame?.src, alt: TEXT.picture }), h("p", TEXT[`tip.${tip()}`])),
  h("div.demo-throws", move("throw", "bank"), move("gentle", "small"), move("cup", "small")),
  h("div.demo-panel", ["bank", "zonk", "undo", "cheat"].map((name) => key(name, name.toUpperCase()))),
  h(
    "div.demo-more.stack",
    h("div.demo-panel", [1, 2, 3, 4, 5, 6].map((seat) => key(`seat${seat}`, seat, { "aria-label": `${TEXT.seat} ${seat}` }))),
    h("div.row.fill", ["hold", "turn", "throw_out"].map((name) => move(name, "small"))),
    h("p.hint", TEXT.about),
  ),
];

export async function mount(element) {
  await new Promise((onload) => document.head.append(h("link", { rel: "stylesheet", href: "/ui/demo/demo.css", onload })));
  const show = () => patch(element, draw());
  onChange(show);
  redraw();
  // The lamps blink, so they are followed all the time. The picture changes only while the hand moves.
  for (;;) {
    if (!document.hidden) {
      const stale = demo.moving || !frame;
      const [now, image] = await Promise.all([peek("/ui/demo/state"), stale && loadImage(`/ui/camera.jpg?at=${Date.now()}`)]);
      [demo, frame] = [now ?? demo, image || frame];
      show();
    }
    await pause(demo.moving ? MOVING_MS : STILL_MS);
  }
}
