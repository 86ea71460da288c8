"""Who may change the game: the scripts' token, the paired phones and the seats that they have claimed."""

import hashlib
import hmac
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from zonk_table.base.errors import RefusedError, StorageError, ZonkError
from zonk_table.base.files import write_atomically
from zonk_table.game.names import name_key

FORMAT = 1
ASK_S = 60
INVITE_S = 3600
MAX_PHONES = 100
SHORTEST_SECRET_BYTES = 16

log = logging.getLogger(__name__)


class BusyError(ZonkError):
    """Too many are asking at once; the same request may work in a moment."""


def new_secret() -> str:
    # Hexadecimal, so that it never starts with a dash and a double click selects all of it.
    return secrets.token_hex(24)


class Phone(msgspec.Struct, frozen=True):
    """`seat` is a player's name, so that it lasts through a rematch. `left_seat_in` is the last game it left one in."""

    id: str
    digest: str
    label: str
    seat: str | None = None
    left_seat_in: int | None = msgspec.field(default=None, name="seated_in")


class _Format(msgspec.Struct, frozen=True):
    version: int


class _Keys(_Format, frozen=True):
    """The contents of pairing.json."""

    token: str
    invite_key: str
    phones: tuple[Phone, ...]

    def __post_init__(self) -> None:
        # An emptied token would otherwise match a request that has none.
        for secret in (self.token, self.invite_key, *(phone.digest for phone in self.phones)):
            if len(bytes.fromhex(secret)) < SHORTEST_SECRET_BYTES:
                raise ValueError("a secret is too short")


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
        self._file_lock = FileLock(self._path.with_suffix(".lock"))
        self._stamp: tuple[int, int] | None = None
        self._keys = _new_keys()
        self._reload()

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
        """Give a secret that works once `approve` is called. One phone asks at a time, so no other gets in."""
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
        """BANK and ZONK were held: pair the phone that is asking, if any. A failed write is only logged."""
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
        """Unpair a phone. Open invitations end too, or it could pair again with one."""
        with self._locked() as keys:
            others = tuple(phone for phone in keys.phones if phone.id != phone_id)
            if others != keys.phones:
                self._write(replace(keys, phones=others, invite_key=new_secret()))

    def seat(self, phone_id: str, name: str | None, left_seat_in: int | None) -> None:
        with self._locked() as keys:
            if name is not None and any(phone.seat == name and phone.id != phone_id for phone in keys.phones):
                raise RefusedError(f"Another phone has {name}'s seat.", "seat_taken")
            phones = (replace(p, seat=name, left_seat_in=left_seat_in) if p.id == phone_id else p for p in keys.phones)
            self._write(replace(keys, phones=tuple(phones)))

    def rename_seat(self, old: str, new: str) -> None:
        """A phone follows its player to a new name, unless another phone has that name's seat."""
        with self._locked() as keys:
            moving = [phone for phone in keys.phones if phone.seat and name_key(phone.seat) == name_key(old)]
            taken = any(phone.seat == new for phone in keys.phones if phone not in moving)
            if moving:
                phones = (replace(p, seat=None if taken else new) if p in moving else p for p in keys.phones)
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
            with suppress(StorageError):
                self._reload()
        return self._keys

    def _reload(self) -> None:
        """Reading takes no file lock, so it works on a disk that is full or read-only."""
        with self._lock:
            try:
                self._read()
            except (OSError, msgspec.DecodeError, ValueError, RecursionError):
                with self._locked():
                    pass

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
                with self._file_lock:
                    self._read_or_create()
                    yield self._keys
        except OSError as error:
            raise StorageError(f"Cannot use {self._path.name} in the data folder: {error.strerror}.") from error

    def _read(self) -> None:
        # An editor on Windows may have put a byte order mark first.
        stamp, text = self._file_stamp(), self._path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_Format).version > FORMAT:
            raise StorageError("pairing.json in the data folder was written by a newer version of Zonk Table.")
        self._keys, self._stamp = msgspec.json.decode(text, type=_Keys), stamp

    def _read_or_create(self) -> None:
        try:
            self._read()
        except FileNotFoundError:
            self._write(_new_keys())
        except (msgspec.DecodeError, ValueError, RecursionError):
            aside = self._path.rename(self._path.with_suffix(f".damaged-{secrets.token_hex(3)}"))
            log.warning("%s was damaged and is kept as %s; phones must pair again.", self._path, aside.name)
            self._write(_new_keys())

    def _write(self, keys: _Keys) -> None:
        write_atomically(self._path, msgspec.json.format(msgspec.json.encode(keys), indent=1), mode=0o600)
        self._keys, self._stamp = keys, self._file_stamp()


def _new_keys() -> _Keys:
    return _Keys(FORMAT, new_secret(), new_secret(), ())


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
