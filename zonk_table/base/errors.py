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


class MissingError(ZonkError):
    """There is no such game or player."""


class DamagedError(Exception):
    """A file does not hold what was written to it. Whoever catches this repairs the file, or words the error."""


class StorageError(ZonkError):
    """The disk or the database failed, and nothing was changed."""


class NewerFormatError(StorageError):
    """A file of games is left alone, as only a later release can read it."""
