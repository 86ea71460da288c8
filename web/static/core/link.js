// The line to the table: its state as it changes, and requests to it. Recovers from any break by itself.

import { $, h, patch } from "./dom.js";
import { t, translated } from "./words.js";

const SILENCE_MS = 12000; // The table sends its clock every five seconds.
const RETRY_MS = 2000;
const REQUEST_MS = 8000;
const DOUBLE_TAP_MS = 400;
const TOAST_MS = 5000;

/** `table` is what /ui/events sent last, and `me` what /ui/me says of this phone. */
export const state = { table: null, game: null, me: { paired: false }, online: true };

const listeners = [];
export const onChange = (listener) => listeners.push(listener);
export const redraw = () => listeners.forEach((listener) => listener());

export const nameOf = (player) => state.game.players[player]?.name ?? "";

export function mySeat() {
  const seat = state.game?.players.findIndex((player) => player.name === state.me.seat) ?? -1;
  return seat < 0 ? null : seat;
}

let clockOffset = 0;
const setClock = (now) => (clockOffset = now - performance.now() / 1000);
export const tableNow = () => performance.now() / 1000 + clockOffset;

let toastTimer;
export function toast(text) {
  // An open dialog covers and silences everything outside it.
  ($("dialog").open ? $("dialog") : document.body).append($("toast"));
  patch($("toast"), h("p", { key: performance.now() }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clearToast, TOAST_MS);
}
export const clearToast = () => patch($("toast"));

async function send(method, path, body, patience = REQUEST_MS) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patience);
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: abort.signal });
    return { ok: response.ok, status: response.status, answer: await response.json() };
  } catch {
    return { ok: false, status: 0, answer: { error: t("unreachable") } };
  } finally {
    clearTimeout(timer);
  }
}

/** The answer, or null after showing why not. */
export async function request(method, path, body, patience) {
  const { ok, status, answer } = await send(method, path, body, patience);
  if (ok) return answer;
  if (status === 401) refreshMe();
  toast(translated("error", answer.code, answer.error));
  return null;
}

export const post = (path, body = {}) => request("POST", path, body);

/** The answer or null, without a word to the player. */
export async function peek(path) {
  const { ok, answer } = await send("GET", path);
  return ok ? answer : null;
}

let lastTap = { text: "", at: 0 };

export async function act(action) {
  // On a quick network the second of a double tap already carries the new version.
  const tap = { text: JSON.stringify(action), at: performance.now() };
  if (["undo", "bank"].includes(action.type) && tap.text === lastTap.text && tap.at - lastTap.at < DOUBLE_TAP_MS) return null;
  lastTap = tap;
  return accept(await post("/api/game/actions", { ...action, version: state.game.version }));
}

/** Show a game that came as an answer, unless the stream has already brought a newer one. */
export function accept(game) {
  if (game && game.version > (state.game?.version ?? -1)) {
    state.game = game;
    redraw();
  }
  return game;
}

export async function refreshMe() {
  const me = await peek("/ui/me");
  if (me) state.me = me;
  else state.table &&= { ...state.table, phones: null }; // The next message asks again.
  redraw();
}

let stream, watchdog;

function receive(table, first) {
  const before = state.table;
  if (before && before.edition !== table.edition) return location.reload();
  const phones = (seen) => JSON.stringify([seen?.phones, seen?.seats, seen?.asking]);
  if (phones(before) !== phones(table)) refreshMe();
  // A table restored from a backup may count from lower down, so a new connection is always believed.
  if (first || !(table.game?.version < state.game?.version)) state.game = table.game;
  Object.assign(state, { table, online: true });
  redraw();
}

function connect() {
  const source = new EventSource("/ui/events");
  let first = true;
  stream?.close();
  stream = source;
  const expect = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(recover, SILENCE_MS);
  };
  source.onmessage = ({ data }) => {
    receive(JSON.parse(data), first);
    first = false;
  };
  source.addEventListener("clock", ({ data }) => {
    setClock(Number(data));
    expect();
  });
  source.onerror = recover;
  expect();
}

// When the table has no stream to spare, this round of asking and retrying keeps the page current.
async function recover() {
  const broken = stream;
  broken?.close();
  clearTimeout(watchdog);
  const table = await peek("/ui/state");
  if (stream !== broken) return;
  if (table) {
    setClock(table.now);
    receive(table, true);
  } else {
    state.online = false;
    redraw();
  }
  clearTimeout(watchdog);
  watchdog = setTimeout(connect, RETRY_MS);
}

export function follow() {
  // A browser allows six connections to a host, so hidden tabs give theirs up.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return connect();
    stream?.close();
    stream = null;
    clearTimeout(watchdog);
  });
  addEventListener("online", connect);
  addEventListener("offline", recover);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  connect();
}
