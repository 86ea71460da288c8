"""Passes on to the reader what players say about throws, so that it learns their logos."""

from vision.frame import from_jpeg
from vision.reader.table_reader import TableReader
from vision.recordings.corrections import Correction, corrections_in
from zonk_table.game import events as e
from zonk_table.game.log import Source, Step
from zonk_table.storage.pictures import Pictures
from zonk_table.table.listener import Listener
from zonk_table.view.table import View


class LogoTeacher(Listener):
    """Undoing a correction also undoes its lesson."""

    def __init__(self, reader: TableReader, pictures: Pictures) -> None:
        self._reader, self._pictures = reader, pictures
        self._steps: list[Step] = []
        self._taught: dict[int, Correction] = {}

    def stepped(self, step: Step, view: View) -> None:
        if isinstance(step.events[0], e.Started):
            self._steps, self._taught = [], {}
        self._steps.append(step)
        if step.source is Source.CAMERA or not any(isinstance(event, e.Thrown | e.Undone) for event in step.events):
            return
        before, self._taught = self._taught, corrections_in(self._steps)
        for picture_id in before.keys() - self._taught.keys():
            self._reader.forget(picture_id)
        for picture_id, correction in self._taught.items():
            if correction != before.get(picture_id):
                self._teach(picture_id, correction)

    def _teach(self, picture_id: int, correction: Correction) -> None:
        if (jpeg := self._pictures.get(picture_id)) and (reading := self._pictures.reading(picture_id)):
            thrown = [(m["x"], m["y"]) for m in reading.get("marks", ()) if m["counted"] or m["in_doubt"]]
            self._reader.learn(picture_id, from_jpeg(jpeg), reading["die_px"], correction.dice, thrown)
