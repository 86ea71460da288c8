"""Plain data, as read from JSON or TOML, to a typed value, with errors that a player can understand.

Declare a dataclass or a `msgspec.Struct`, put limits on its fields with `Annotated[int, Meta(ge=1)]`, and call
`parse`. An error reads "port must be a whole number from 1 to 65535, not 'x'." To word the middle part yourself,
give `Meta(description="a colour's name")`. Checks across fields go in `__post_init__`, and raise `MalformedError`.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from reprlib import repr as brief
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect as types

from zonk_table.base.errors import MalformedError

T = TypeVar("T")
_Record = types.StructType | types.DataclassType
_Sequence = types.ListType | types.VarTupleType | types.SetType | types.FrozenSetType


class FieldError(MalformedError):
    """`field` is the path of the field at fault, without list indexes, such as "lamps.pin"."""

    def __init__(self, message: str, code: str, field: str) -> None:
        super().__init__(message, code)
        self.field = re.sub(r"\[\d+]", "", field)


def parse(
    data: object,
    kind: type[T],
    *,
    subject: str = "The request",
    key_word: str = "field",
    ignore_unknown: bool = False,
    convert: Callable[[type, Any], Any] | None = None,
) -> T:
    """`subject` names the whole in errors, and `key_word` one of its keys, as in "There is no setting 'prot'".

    `convert` is msgspec's `dec_hook`, for types that it does not know, such as `Path`.
    """
    shape = _shape(cast(type, kind))
    if not ignore_unknown:
        _refuse_unknown_keys(data, shape, key_word)
    try:
        return msgspec.convert(data, kind, dec_hook=convert, str_keys=True)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, MalformedError):
            raise error.__cause__ from None
        raise _explained(str(error), data, shape, subject) from None
    except UnicodeError:
        raise MalformedError(f"{subject} has a character that cannot be read.") from None


def unknown_key(key: object, known: Iterable[str], key_word: str) -> FieldError:
    known = list(known)
    guess = get_close_matches(str(key).lower(), known, 1)
    hint = f"did you mean {guess[0]}?" if guess else f"choose from {', '.join(known)}."
    return FieldError(f"There is no {key_word} {brief(key)}; {hint}", "unknown_field", str(key))


@cache
def _shape(kind: type) -> types.Type:
    return types.type_info(kind)


def _alternatives(shape: types.Type) -> list[types.Type]:
    if isinstance(shape, types.Metadata):
        return _alternatives(shape.type)
    if isinstance(shape, types.UnionType):
        return [inner for member in shape.types for inner in _alternatives(member)]
    return [shape]


def _part(shape: types.Type, key: str | int) -> types.Type | None:
    """The shape of what is found under one key or index."""
    for option in _alternatives(shape):
        if isinstance(option, _Record) and isinstance(key, str):
            return next((field.type for field in option.fields if field.encode_name == key), None)
        if isinstance(option, types.DictType) and isinstance(key, str):
            return option.value_type
        if isinstance(option, _Sequence) and isinstance(key, int):
            return option.item_type
        if isinstance(option, types.TupleType) and isinstance(key, int) and key < len(option.item_types):
            return option.item_types[key]
    return None


def _refuse_unknown_keys(data: object, shape: types.Type, key_word: str) -> None:
    record = next((option for option in _alternatives(shape) if isinstance(option, _Record)), None)
    for key, value in data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ():
        if part := _part(shape, key):
            _refuse_unknown_keys(value, part, key_word)
        elif record and isinstance(data, dict):
            raise unknown_key(key, (field.encode_name for field in record.fields), key_word)


def _explained(message: str, value: Any, shape: types.Type, subject: str) -> FieldError:
    """msgspec ends its message with the path to the fault, such as "- at `$.tray[2]`"."""
    found = re.search(r" - at `\$([^`]*)`$", message)
    path = ""
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)]", found[1] if found else ""):
        key = name or (_faulty_key(value, shape) if index == "..." else int(index))
        if key is None or not (part := _part(shape, key)):
            break
        path += f"[{key}]" if isinstance(key, int) else f".{key}"
        value, shape = value[key], part
    path = path.removeprefix(".")
    if missing := re.match(r"Object missing required field `(\w+)`", message):
        field, wanted = f"{path}.{missing[1]}".removeprefix("."), _part(shape, missing[1]) or types.AnyType()
        return FieldError(f"{field} is missing; it must be {_described(wanted)}.", "missing_field", field)
    sentence = f"{path or subject} must be {_described(shape)}, not {brief(value)}."
    return FieldError(sentence, "bad_field", path)


def _faulty_key(value: dict[str, object], shape: types.Type) -> str | None:
    """msgspec does not say under which key of a mapping a fault lies, so each entry is tried alone."""
    part = _part(shape, "")
    for option in _alternatives(part) if part else ():
        for key, entry in value.items() if isinstance(option, _Record) else ():
            with suppress(msgspec.ValidationError):
                msgspec.convert(entry, option.cls, str_keys=True)  # type: ignore[attr-defined]
                continue
            return key
    return None


def _described(shape: types.Type) -> str:
    match shape:
        case types.Metadata():
            return str((shape.extra_json_schema or {}).get("description") or _described(shape.type))
        case types.UnionType():
            return " or ".join(_described(option) for option in shape.types if not isinstance(option, types.NoneType))
        case types.BoolType():
            return "true or false"
        case types.IntType() | types.FloatType():
            number = "a whole number" if isinstance(shape, types.IntType) else "a number"
            above = f" above {shape.gt:g}" if shape.gt is not None else ""
            number = f"a multiple of {shape.multiple_of}" if shape.multiple_of else number
            return number + above + _between(" from", shape.ge, shape.le)
        case types.EnumType() | types.LiteralType():
            values = [member.value for member in shape.cls] if isinstance(shape, types.EnumType) else shape.values
            return ("one of " if len(values) > 1 else "") + ", ".join(map(str, values))
        case types.TupleType():
            return f"a list of {len(shape.item_types)} values"
        case types.ListType() | types.VarTupleType() | types.SetType() | types.FrozenSetType():
            length = _between(" of", shape.min_length, shape.max_length)
            return f"a list{length} values" if length else "a list"
        case types.StructType() | types.DataclassType() | types.DictType():
            return "an object"
        case types.AnyType():
            return "given"
    return "text"


def _between(lead: str, least: float | None, most: float | None) -> str:
    if least is not None and most is not None:
        return f"{lead} {least:g}" if least == most else f"{lead} {least:.10g} to {most:.10g}"
    if least is not None:
        return f" of at least {least:.10g}"
    return "" if most is None else f" of at most {most:.10g}"
