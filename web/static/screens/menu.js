// The menu.

import { act } from "../core/actions.js";
import { staysAwake } from "../core/awake.js";
import { closeAfter, openDialog } from "../core/dialog.js";
import { button, h } from "../core/dom.js";
import { state } from "../core/link.js";
import { t } from "../core/words.js";
import { openCalibration } from "./calibrate.js";
import { mayEndChallenges } from "./challenges.js";
import { openHistory } from "./history.js";
import { openLiveView } from "./live.js";
import { openPairing, openPhones, openSeats } from "./phones.js";
import { openPlayers } from "./players.js";
import { openRules } from "./rules.js";
import { openSetup } from "./setup.js";
import { speechSwitch } from "./speech.js";
import { openTable } from "./table.js";

export function openMenu() {
  openDialog(t("menu"), () => {
    const { game, table, me } = state;
    const running = me.paired && game && game.phase !== "over";
    const pause = game?.paused ? "resume" : "pause";
    return [
      me.paired
        ? button(t("newGame"), () => openSetup(), { class: "bank", disabled: !mayEndChallenges(game) })
        : button(t("pair"), openPairing, { class: "bank" }),
      me.paired && !mayEndChallenges(game) && h("p.hint", t("winOpen")),
      h(
        "div.tiles",
        running && button(t(pause), () => closeAfter(act({ type: pause }))),
        me.paired && game && button(t("players"), openPlayers),
        me.paired && game && button(t("mySeat"), openSeats),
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
  });
}
