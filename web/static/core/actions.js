// The one queue of this phone's moves. They reach the table in the order of the taps, each with the version of the
// game that its player saw, so the table refuses a move that someone else has overtaken.

import { accept, notePad, redraw, refreshMe, request, state } from "./link.js";
import { toast } from "./toast.js";
import { t } from "./words.js";

// A move that ends a turn waits at the table until the dice lie still.
const PATIENCE_MS = 15000;

let queue = [];
let failures = 0;

export const failureCount = () => failures;
export const waitingActions = () => queue.map((job) => job.action);
export const isSending = () => queue.length > 0;

/** Gives the game after the action, or null if it was not carried out; the player has then been told why. */
export function act(action) {
  const last = queue.at(-1);
  const job = { action, version: state.game.version };
  // A second tap while the first is on its way asks for nothing more.
  if (last && last.version === job.version && JSON.stringify(last.action) === JSON.stringify(action)) {
    toast(t("onItsWay"));
    return last.answer;
  }
  job.answer = Promise.resolve(last?.answer).then(() => (queue.includes(job) ? send(job) : null));
  queue.push(job);
  redraw();
  return job.answer;
}

async function send({ action, version }) {
  const game = await request("POST", "/api/game/actions", { ...action, version }, PATIENCE_MS);
  if (game) {
    // The moves behind it were made in the knowledge of this one.
    for (const job of queue) if (job.version === version) job.version = game.version;
    if (action.type === "pad") notePad(action.points);
    accept(game);
  } else if (action.type === "pad") {
    refreshMe(); // It may have arrived though its answer did not.
  }
  // They also counted on it, so after a failure none of them is sent.
  queue = game ? queue.slice(1) : [];
  if (!game) failures += 1;
  return game;
}
