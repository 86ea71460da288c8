// The menu.

import { act } from "../core/actions.js";
import { staysAwake } from "../core/awake.js";
import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { state } from "../core/link.js";
import { t } from "../core/words.js";
import { openCalibration } from "./calibrate.js";
import { mayEndChallenges, winIsOpen } from "./challenges.js";
import { openHistory } from "./history.js";
import { openLiveView } from "./live.js";
import { openPhones, openSeats } from "./phones.js";
import { openPlayers } from "./players.js";
import { openRules } from "./rules.js";
import { openSetup } from "./setup.js";
import { speechSwitch } from "./speech.js";
import { openTable } from "./table.js";

export function openMenu() {
  const draw = () => {
    const { game, table, me } = state;
    const pause = game?.paused ? "resume" : "pause";
    const playing = me.paired && game;
    const start = mayEndChallenges(game) ? button(t("newGame"), openSetup, { class: "bank" }) : h("p.hint", t("newGameWaits"));
    return [
      me.paired && start,
      h(
        "div.tiles",
        playing && game.phase !== "over" && button(t(pause), () => closeAfter(act({ type: pause }))),
        playing && button(t("players"), openPlayers),
        playing && !winIsOpen(game) && button(t("takeSeat"), openSeats),
        game && button(t("rules"), () => openRules(game)),
        button(t("history"), openHistory),
        me.paired && button(t("phones"), openPhones),
        me.paired && table.camera && button(t("liveView"), openLiveView),
        me.paired && table.camera && button(t("calibrate"), openCalibration),
        me.paired && button(t("table.title"), openTable),
      ),
      speechSwitch(),
      !staysAwake() && h("p.hint", t("keepScreenOn")),
    ];
  };
  openDialog(t("menu"), draw, { menu: true });
}
