"""All that leaves the Table: the view, the refusals, and word to its listeners."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace

from zonk_table.base.errors import ZonkError
from zonk_table.buttons.names import Button
from zonk_table.buttons.presses import Presses
from zonk_table.table.feedback import Feedback
from zonk_table.table.listener import Listener
from zonk_table.table.session import GameSession
from zonk_table.table.tray_state import TrayState
from zonk_table.view.table import View


class Announcer:
    """`view` is replaced whenever anything in it changes. `offer_version` is the first to show the newest offer."""

    def __init__(
        self,
        session: GameSession,
        tray: TrayState,
        presses: Presses,
        feedback: Feedback,
        listeners: Sequence[Listener],
        offer_version: int = 0,
    ) -> None:
        self._session, self._tray, self._presses, self._feedback = session, tray, presses, feedback
        self._listeners = listeners
        self.view = self._build()
        self.offer_version = offer_version

    def publish(self) -> None:
        old, new = self.view, self._build()
        if new == old:
            return
        # Faults and the offer are part of the game that scripts follow by its version.
        if new.version == old.version and (new.faults, new.offer) != (old.faults, old.offer):
            self._session.raise_version()
            new = replace(new, version=self._session.version)
        self.view = new
        if (offer := new.offer) and offer != old.offer:
            self.offer_version = new.version
            self.tell(lambda listener: listener.offered(offer))

    def tell(self, news: Callable[[Listener], object]) -> None:
        for listener in self._listeners:
            news(listener)

    @contextmanager
    def answering(self, button: Button | None = None, reply: Future[View] | None = None) -> Iterator[None]:
        """Gives a refusal inside the block to whoever asked. A request hears of any other error too."""
        try:
            yield
        except ZonkError as error:
            self.refuse(error, button, reply)
        except Exception as error:
            if not reply:
                raise
            reply.set_exception(error)

    def refuse(self, error: ZonkError, button: Button | None, reply: Future[View] | None) -> None:
        if reply:
            self.publish()  # a failed disk is on show before its sender hears of it
            reply.set_exception(error)
            return
        if button:
            self._feedback.refuse(button, error)
        self.tell(lambda listener: listener.refused(error, button))

    def _build(self) -> View:
        session, tray, presses, feedback = self._session, self._tray, self._presses, self._feedback
        return View(
            version=session.version,
            game=session.shown,
            timer=session.timer,
            marks=session.marks,
            offer=tray.offer,
            lobby=tuple(sorted(presses.lobby)),
            naming=presses.naming,
            ending=presses.ending,
            faults=feedback.faults,
            status=feedback.status(tray.activity, tray.offer),
            refusal=feedback.refusal,
            cue=feedback.cue,
        )
