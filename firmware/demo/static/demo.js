// The simulated tray and button panel, beside the real scoreboard.

const TEXT = {
  en: {
    picture: "The simulated tray, as the camera sees it",
    hint: "A simulated table. The real reader scores these rendered frames; the buttons are on mock pins.",
    throw: "Throw the dice",
    hold: "Hold",
    turn: "Hold and turn a die",
    throw_out: "Throw too hard",
    seat: "Seat",
  },
  nb: {
    picture: "Det simulerte brettet, slik kameraet ser det",
    hint: "Et simulert bord. Den ekte leseren teller på disse tegnede bildene; knappene er simulerte.",
    throw: "Kast terningene",
    hold: "Legg av",
    turn: "Legg av og snu en",
    throw_out: "Kast for hardt",
    seat: "Plass",
  },
};
const MOVING_MS = 50;
const STILL_MS = 200;

const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

export function mount(element, { post, lang }) {
  const text = TEXT[lang] ?? TEXT.en;
  const buttons = {};
  const button = (name, label, className) => {
    const onclick = async () => show(await post(`/ui/demo/do/${name}`, {}));
    return (buttons[name] = make("button", { type: "button", className, onclick }, label));
  };
  const seat = (number) => {
    const made = button(`seat${number}`, `${number}`, "demo-key");
    made.setAttribute("aria-label", `${text.seat} ${number}`);
    return made;
  };
  const picture = make("img", { alt: text.picture, width: 960, height: 540 });

  function show(state) {
    if (!state) return;
    for (const [name, each] of Object.entries(buttons)) each.classList.toggle("lit", state.lit.includes(name));
    buttons.throw.disabled = buttons.throw_out.disabled = state.moving;
    buttons.hold.disabled = buttons.turn.disabled = state.moving || !state.can_hold;
  }

  async function follow() {
    let state = null;
    if (!document.hidden) {
      picture.src = `/ui/camera.jpg?at=${Date.now()}`;
      const asked = fetch("/ui/demo/state").then((answer) => (answer.ok ? answer.json() : null));
      [{ value: state }] = await Promise.allSettled([asked, picture.decode()]);
      show(state);
    }
    setTimeout(follow, state?.moving ? MOVING_MS : STILL_MS);
  }

  document.head.append(make("link", { rel: "stylesheet", href: "/ui/demo/demo.css" }));
  element.replaceChildren(
    picture,
    button("throw", text.throw, "button demo-throw"),
    make("div", { className: "row" }, ...["hold", "turn", "throw_out"].map((m) => button(m, text[m], "button small"))),
    make(
      "div",
      { className: "demo-panel" },
      ...["bank", "zonk", "undo", "cheat"].map((name) => button(name, name.toUpperCase(), `demo-key demo-${name}`)),
      make("div", { className: "demo-seats" }, ...[1, 2, 3, 4, 5, 6].map(seat)),
    ),
    make("p", { className: "hint" }, text.hint),
  );
  follow();
}
