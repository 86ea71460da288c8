import logging

from firmware.runtime import decision_log
from tests.zonk_table.story import Story
from zonk_table.game.findings import Doubt
from zonk_table.view.faults import Fault


def test_each_decision_of_the_table_is_one_line(tmp_path, caplog):
    caplog.set_level(logging.INFO, decision_log.log.name)
    table = Story(tmp_path, listeners=[decision_log.DecisionLog()])
    with table.store:
        table.start(turn_seconds=30)
        table.press("bank")
        table.see_moved()
        table.see_moved(offer=(1, 2, 2, 4, 5, 6))
        table.see_doubt(Doubt.MISSING, (1, 2, 3, 4, 6))
        table.press("zonk")
        table.wait(31)
        for _ in range(2):
            table.table.fault(Fault.CAMERA, "The camera is unplugged.")
    assert caplog.messages == [
        "button bank: refused: There is nothing to bank before a scoring throw.",
        "camera: no throw (dice in the tray: 1; outside: 0)",
        "camera: six dice put down, not counted",
        "camera: asks about a throw (missing)",
        "button: the answer is out_of_tray; Ada throws six dice; Ada gets a Z (out_of_tray)",
        "timer: Bo gets a Z (absent)",
        "The camera is unplugged.",
    ]
