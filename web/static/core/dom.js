// Elements from data, and a patcher that keeps focus, scrolling and half-made taps across redraws.
// Text only ever becomes text nodes, so no name can become markup.

const SVG = new Set(["svg", "path", "polygon", "polyline", "line", "circle", "rect", "text", "g"]);
const LIVE = ["value", "checked"];

/** h("button.bank", {onclick}, "Bank"). A changed `key` makes the patcher replace the element. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = SVG.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  const props = children[0]?.constructor === Object ? children.shift() : {};
  const className = [...classes, props.class].filter(Boolean).join(" ");
  node.append(...nodes(children));
  if (tag === "button") node.type = "button";
  for (const [key, value] of Object.entries({ ...props, class: className || null })) {
    if (key.startsWith("on") || LIVE.includes(key)) node[key] = value;
    else if (key === "style") node.style.cssText = value;
    else if (key.startsWith("aria-") && value != null) node.setAttribute(key, value);
    else if (value != null && value !== false) node.setAttribute(key, value === true ? "" : value);
  }
  node.props = props;
  return node;
}

// A child that is left out still takes a place, so that its siblings keep theirs.
function nodes(children) {
  const absent = (child) => child == null || child === false;
  return children.flat(9).map((child) => (child instanceof Node ? child : new Text(absent(child) ? "" : child)));
}

export function patch(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((next, index) => {
    const node = parent.childNodes[index];
    if (!node) parent.append(next);
    else if (node.nodeName !== next.nodeName || node.props?.key !== next.props?.key) node.replaceWith(next);
    else if (!(node instanceof Text)) update(node, next);
    else if (node.data !== next.data) node.data = next.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(node, next) {
  for (const name of node.getAttributeNames()) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes) {
    if (name === "style") node.style.cssText = value;
    else if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  patch(node, ...next.childNodes);
  for (const key of Object.keys({ ...node.props, ...next.props })) {
    const typing = key === "value" && node === document.activeElement && node.props.value === next.props.value;
    if (key.startsWith("on")) node[key] = next.props[key] ?? null;
    else if (LIVE.includes(key) && !typing && node[key] !== next[key]) node[key] = next[key];
  }
  node.props = next.props;
}

export const $ = (id) => document.getElementById(id);

export const range = (length) => Array.from({ length }, (_, index) => index);

export const button = (label, onclick, props = {}) => h("button.button", { onclick, ...props }, label);

const ICONS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  back: "M15 5l-7 7 7 7",
  more: "M4 12h1M11.5 12h1M19 12h1",
  tellLess: "M6 12h12",
  tellMore: "M6 12h12M12 6v12",
  undo: "M9 4L4 9l5 5M4 9h10.5a5.5 5.5 0 010 11H10",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zm10-2.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  pencil: "M4 20l1-5L16 4l4 4L9 19z",
  up: "M12 19V5M6 11l6-6 6 6",
  phone: "M8 2.5h8a2 2 0 012 2v15a2 2 0 01-2 2H8a2 2 0 01-2-2v-15a2 2 0 012-2zM11 18h2",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
};

export const icon = (name) => h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick, props = {}) =>
  h("button.round", { onclick, "aria-label": label, title: label, ...props }, icon(name));

export const sideButton = (name, label, onclick, props = {}) => button([icon(name), label], onclick, { class: "side", ...props });

/** The picture once it can be drawn at once, or null if there is none. */
export async function loadImage(path) {
  const image = new Image();
  image.src = path;
  return image.decode().then(() => image, () => null);
}
