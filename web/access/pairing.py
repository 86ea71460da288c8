"""Who may change the game: the scripts' token, the paired phones and the seats that they have claimed."""

import fcntl
import hashlib
import hmac
import json
import logging
import os
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from zonk_table.errors import RefusedError, StorageError, ZonkError

FORMAT = 1
ASK_S = 60
INVITE_S = 3600
MAX_PHONES = 100

log = logging.getLogger(__name__)


class BusyError(ZonkError):
    """Too many are asking at once; the same request may work in a moment."""


def new_secret() -> str:
    # Hexadecimal, so that it never starts with a dash and a double click selects all of it.
    return secrets.token_hex(24)


@dataclass(frozen=True, slots=True)
class Phone:
    """`seat` is a player's name, so that it lasts through a rematch; `seated_in` is the game it last sat in."""

    id: str
    digest: str
    label: str
    seat: str | None = None
    seated_in: int | None = None


@dataclass(frozen=True, slots=True)
class _Keys:
    token: str = field(default_factory=new_secret)
    invite_key: str = field(default_factory=new_secret)
    phones: tuple[Phone, ...] = ()


@dataclass(frozen=True, slots=True)
class _Ask:
    phone: Phone
    until: float


class Pairing:
    """The keys to one table, kept in `folder`. Several threads and processes may use the same folder."""

    def __init__(self, folder: Path | str, *, clock: Callable[[], float] = time.monotonic) -> None:
        self._path = Path(folder) / "pairing.json"
        self._clock = clock
        self._lock = threading.RLock()
        self._ask: _Ask | None = None
        self._stamp: tuple[int, int] | None = None
        self._keys = _Keys()
        with self._locked():
            pass

    def script_token(self) -> str:
        return self._current().token

    def is_script_token(self, token: str) -> bool:
        return hmac.compare_digest(_digest(token), _digest(self.script_token()))

    def invite(self) -> str:
        """A path that pairs every browser that opens it within the hour. Being signed, it needs no disk."""
        return f"/#pair={self._code(int(self._clock()))}"

    def is_invite(self, code: str) -> bool:
        issued = code.partition("-")[0]
        if not (issued.isascii() and issued.isdigit() and len(issued) < 20):
            return False
        fresh = 0 <= self._clock() - int(issued) < INVITE_S
        return fresh and hmac.compare_digest(_digest(code), _digest(self._code(int(issued))))

    def admit(self, label: str) -> str:
        """Pair a phone at once, and give the secret that it must show from now on."""
        secret, phone = _new_phone(label)
        self._add(phone)
        return secret

    def ask(self, label: str) -> str:
        """Give a secret that works once `approve` is called. One phone asks at a time, so no other slips in."""
        with self._lock:
            if self.waiting:
                raise BusyError("Another phone is asking to pair; try again in a minute.", "pairing_busy")
            secret, phone = _new_phone(label)
            self._ask = _Ask(phone, self._clock() + ASK_S)
            return secret

    @property
    def waiting(self) -> bool:
        ask = self._ask
        return ask is not None and self._clock() < ask.until

    def is_asking(self, secret: str) -> bool:
        ask = self._ask
        return ask is not None and self.waiting and ask.phone.digest == _digest(secret)

    def approve(self) -> None:
        """BANK and ZONK were held: pair the phone that is asking, if any. A button's caller never sees an error."""
        with self._lock:
            if self._ask and self.waiting:
                try:
                    self._add(self._ask.phone)
                except StorageError as error:
                    log.error("%s", error)
            self._ask = None

    @property
    def phones(self) -> tuple[Phone, ...]:
        return self._current().phones

    def phone(self, secret: str) -> Phone | None:
        digest = _digest(secret)
        return next((phone for phone in self.phones if hmac.compare_digest(phone.digest, digest)), None)

    def revoke(self, phone_id: str) -> None:
        """Unpair a phone. Open invitations end too, or it could walk back in with one."""
        with self._locked() as keys:
            others = tuple(phone for phone in keys.phones if phone.id != phone_id)
            if others != keys.phones:
                self._write(replace(keys, phones=others, invite_key=new_secret()))

    def seat(self, phone_id: str, name: str | None, game_id: int | None) -> None:
        with self._locked() as keys:
            if name is not None and any(phone.seat == name and phone.id != phone_id for phone in keys.phones):
                raise RefusedError(f"Another phone has {name}'s seat.", "seat_taken")
            phones = (replace(p, seat=name, seated_in=game_id) if p.id == phone_id else p for p in keys.phones)
            self._write(replace(keys, phones=tuple(phones)))

    def _add(self, phone: Phone) -> None:
        with self._locked() as keys:
            self._write(replace(keys, phones=(*keys.phones, phone)[-MAX_PHONES:]))

    def _code(self, issued: int) -> str:
        message = f"{_boot_id()} {issued}".encode()
        return f"{issued}-{hmac.new(self._current().invite_key.encode(), message, 'sha256').hexdigest()[:32]}"

    def _current(self) -> _Keys:
        if self._file_stamp() != self._stamp:
            # On a failing disk the phones that are known go on working.
            with suppress(StorageError), self._locked():
                pass
        return self._keys

    def _file_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    @contextmanager
    def _locked(self) -> Iterator[_Keys]:
        """Lock out other threads and processes, and give the keys as they are on disk."""
        try:
            with self._lock:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                folder = os.open(self._path.parent, os.O_RDONLY)
                try:
                    fcntl.flock(folder, fcntl.LOCK_EX)
                    self._load()
                    yield self._keys
                finally:
                    os.close(folder)
        except OSError as error:
            raise StorageError(f"Cannot use {self._path.name} in the data folder: {error.strerror}.") from error

    def _load(self) -> None:
        try:
            self._keys, self._stamp = _parse(self._path.read_bytes()), self._file_stamp()
        except FileNotFoundError:
            self._write(_Keys())
        except (ValueError, TypeError, KeyError, RecursionError):
            aside = self._path.rename(self._path.with_suffix(f".damaged-{secrets.token_hex(3)}"))
            log.warning("%s was damaged and is kept as %s; phones must pair again.", self._path, aside.name)
            self._write(_Keys())

    def _write(self, keys: _Keys) -> None:
        draft = self._path.with_suffix(".new")
        with open(draft, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump({"version": FORMAT, **asdict(keys)}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)
        self._keys, self._stamp = keys, self._file_stamp()


def _parse(text: bytes) -> _Keys:
    stored = json.loads(text)
    if stored["version"] > FORMAT:
        raise StorageError("pairing.json in the data folder was written by a newer version of Zonk Table.")
    keys = _Keys(stored["token"], stored["invite_key"], tuple(Phone(**phone) for phone in stored["phones"]))
    for secret in (keys.token, keys.invite_key, *(phone.digest for phone in keys.phones)):
        if len(bytes.fromhex(secret)) < 16:
            raise ValueError("a secret is too short")
    return keys


def _new_phone(label: str) -> tuple[str, Phone]:
    secret = new_secret()
    return secret, Phone(secrets.token_hex(4), _digest(secret), label)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _boot_id() -> str:
    """The monotonic clock starts again at each boot, which must not revive an old invitation."""
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text()
    except OSError:
        return ""
