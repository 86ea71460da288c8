// What has just happened in the game, in words.

import { cameraWorks, nameOf } from "./link.js";
import { has, list, t } from "./words.js";

export const verdictText = ({ guilty, player }) => t(guilty ? "isGuilty" : "isInnocent", nameOf(player));

const typedBesideCamera = ({ last_event: event, throw: last }) => event.id === last?.id && last.typed && cameraWorks();

/** Whether the last move overruled the camera, so that everyone should be shown its picture. */
export const overruledCamera = (game) => ["correct", "amend", "undo"].includes(game.last_event.type) || typedBesideCamera(game);

/** All that the last move caused: a bank may bring an owed Z and a new target with it. */
export const news = (game) => sentences([typedBesideCamera(game) && t("event.typed"), ...game.announcements.map(sentence)]);

export const sentences = (parts) => parts.filter(Boolean).join(" ");

export function sentence(event) {
  const name = event.name ?? nameOf(event.player);
  switch (event.type) {
    case "zonk":
    case "foul":
      return t(`event.${event.type}`, name, t(`reason.${event.reason}`).toLowerCase());
    case "bank":
      return t(event.passed ? "event.passed" : "event.bank", name, event.points);
    case "queued":
      return event.dice.length ? t("event.queued", event.dice.join(" ")) : "";
    case "amend":
      return t("event.amend", name, event.points, event.round + 1);
    case "away":
      return t(event.away ? "event.away" : "event.back", name);
    case "target":
      return t("event.target", event.target);
    case "tie":
      return t("event.tie", list(event.players.map(nameOf)));
    case "join":
      return t(event.returned ? "event.back" : "event.join", name);
    case "undo":
      return undoing(event.undid);
    case "verdict":
      return event.guilty == null ? "" : verdictText(event);
    default:
      return has(`event.${event.type}`) ? t(`event.${event.type}`, name, event.dice?.join(" ")) : "";
  }
}

function undoing(undid) {
  const named = undid.filter(({ type }) => has(`undone.${type}`));
  const words = named.map(({ type, player, points }) => t(`undone.${type}`, nameOf(player), points));
  return words.length ? t("event.undid", list(words)) : t("event.undo");
}
