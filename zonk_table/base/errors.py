"""Every error a user can cause. Its message is one sentence that names the cause."""


class ZonkError(Exception):
    """Something failed for a reason that the message explains. `code` names it for translation."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class MalformedError(ZonkError, ValueError):
    """Input that could never be right: a bad file, setting, die value or player list."""


class RefusedError(ZonkError):
    """A well-formed move that is not allowed now."""


class StorageError(ZonkError):
    """The disk or the database failed, and nothing was changed."""
