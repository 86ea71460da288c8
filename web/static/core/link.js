// The connection to the table: its state as it changes, and requests to it. Recovers from any break by itself.

import { noteControls } from "./taps.js";
import { toast } from "./toast.js";
import { refusalText, t } from "./words.js";

const SILENCE_MS = 12000; // The table sends its clock every five seconds.
const RETRY_MS = 2000;
const REQUEST_MS = 8000;

/** `table` is what /ui/events sent last, and `me` what /ui/me says of this phone. `outsideMoves` counts the moves made elsewhere. */
export const state = { table: null, game: null, me: { paired: false }, online: true, outsideMoves: 0 };

const listeners = [];
export const onChange = (listener) => listeners.push(listener);
export const redraw = () => listeners.forEach((listener) => listener());

// What a tap or some typing has changed is drawn at once, and so is what an answer brings. No handler asks for that.
addEventListener("click", ({ target }) => target.closest("button") && redraw());
addEventListener("input", redraw);

export const nameOf = (player) => state.game?.players[player]?.name ?? "";

export const cameraWorks = () => state.table.camera && !state.table.faults.some((fault) => fault.name === "camera");

export function mySeat() {
  const seat = state.game?.players.findIndex((player) => player.name === state.me.seat) ?? -1;
  return seat < 0 ? null : seat;
}

let clockOffset = 0;
const setClock = (now) => (clockOffset = now - performance.now() / 1000);
export const tableNow = () => performance.now() / 1000 + clockOffset;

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

const onTheirWay = new Map();

/** The answer, or null after showing why not. The same request made again before its answer is not sent twice. */
export function request(method, path, body, patience) {
  const key = JSON.stringify([method, path, body]);
  const ask = async () => {
    const { ok, status, answer } = await send(method, path, body, patience);
    onTheirWay.delete(key);
    setTimeout(redraw); // The caller hears first, and may close its dialog.
    if (ok) return answer;
    if (status === 401) refreshMe();
    toast(refusalText(answer));
    return null;
  };
  if (!onTheirWay.has(key)) onTheirWay.set(key, ask());
  return onTheirWay.get(key);
}

export const post = (path, body = {}) => request("POST", path, body);

/** The answer or null, without a word to the player. */
export async function peek(path) {
  const { ok, answer } = await send("GET", path);
  return ok ? answer : null;
}

/** Calls `look` and redraws, again and again while the page is in view. Gives the function that stops it. */
export function poll(look, pauseMs) {
  let stopped = false;
  const again = async () => {
    if (stopped) return;
    if (!document.hidden) await look();
    redraw();
    setTimeout(again, pauseMs);
  };
  queueMicrotask(again);
  return () => (stopped = true);
}

/** Show a game that came as an answer, unless the stream has already brought a newer one. */
export function accept(game) {
  if (game && game.version > (state.game?.version ?? -1)) {
    showGame(game);
    redraw();
  }
  return game;
}

let askedMe = 0;

export async function refreshMe() {
  const asked = ++askedMe;
  const me = await peek("/ui/me");
  if (asked !== askedMe) return; // An older answer must not replace a newer one.
  if (me) state.me = me;
  else state.table &&= { ...state.table, phones: null }; // The next message asks again.
  redraw();
}

/** Only this phone is told the pad of its own turn, so no stream brings it. */
const mayHavePad = () => mySeat() !== null && mySeat() === state.game.current && state.game.turn.points > 0;

/** Notes a pad that the table has just confirmed. */
export function notePad(pad) {
  askedMe += 1;
  state.me = { ...state.me, pad };
}

function showGame(game) {
  const before = state.game;
  state.game = game;
  if (before?.last_event.id === game?.last_event.id) return;
  // A throw makes the pad public, and a new turn has none. After any other move only the table knows.
  if (before?.throw?.id !== game?.throw?.id || before?.current !== game?.current) state.me.pad = 0;
  if (mayHavePad()) refreshMe();
}

let stream, watchdog;

function receive(table, first) {
  const before = state.table;
  if (before && before.edition !== table.edition) return location.reload();
  // While a request is on its way, a change is taken to be its doing. So is one that its answer has already shown.
  const answered = before?.game?.version < table.game?.version && table.game.version <= state.game?.version;
  if (!onTheirWay.size && !answered) {
    noteControls();
    if (table.game?.last_event.id > state.game?.last_event.id) state.outsideMoves += 1;
  }
  const phones = (seen) => JSON.stringify([seen?.phones, seen?.seats, seen?.asking]);
  if (first || phones(before) !== phones(table)) refreshMe();
  // A table restored from a backup may count from lower down, so a new connection is always believed.
  if (first || !(table.game?.version < state.game?.version)) showGame(table.game);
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
    if (mayHavePad()) refreshMe();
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
