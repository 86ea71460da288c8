"""Plain data, as read from JSON or TOML, to a typed value, with errors that a player can understand.

Declare a dataclass or a `msgspec.Struct`, put limits on its fields with `Annotated[int, Meta(ge=1)]`, and call
`parse`. An error reads "port must be a whole number from 1 to 65535, not 'x'." To word the middle part yourself,
give `Meta(description="a colour's name")`. Checks across fields go in `__post_init__`, and raise `MalformedError`.
Unknown keys are passed over, unless the Struct has `forbid_unknown_fields=True`.
"""

import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from zonk_table.base.errors import MalformedError

T = TypeVar("T")
_Record = types.StructType | types.DataclassType
_Sequence = types.ListType | types.VarTupleType


class FieldError(MalformedError):
    """`field` is the path of the field at fault, without list indexes, such as "lamps.pin"."""

    def __init__(self, message: str, code: str, field: str) -> None:
        super().__init__(message, code)
        self.field = re.sub(r"\[\d+]", "", field)


def parse(
    data: object, kind: type[T], *, subject: str = "The request", convert: Callable[[type, Any], Any] | None = None
) -> T:
    """`subject` names the whole in errors. `convert` is msgspec's `dec_hook`, for a type such as `Path`."""
    try:
        return msgspec.convert(data, kind, dec_hook=convert, str_keys=True)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, MalformedError):
            raise error.__cause__ from None
        raise _explained(str(error), data, types.type_info(kind), subject) from None
    except UnicodeError:
        raise MalformedError(f"{subject} has a character that cannot be read.") from None


def unknown_key(key: object, known: Iterable[str], key_word: str) -> FieldError:
    known = list(known)
    guess = get_close_matches(str(key).lower(), known, 1)
    hint = f"did you mean {guess[0]}?" if guess else f"choose from {', '.join(known)}."
    return FieldError(f"There is no {key_word} {brief(key)}; {hint}", "unknown_field", str(key))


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
        if isinstance(option, _Sequence) and isinstance(key, int):
            return option.item_type
        if isinstance(option, types.TupleType) and isinstance(key, int) and key < len(option.item_types):
            return option.item_types[key]
    return None


def _explained(message: str, value: Any, shape: types.Type, subject: str) -> FieldError:
    """msgspec ends its message with the path to the fault, such as "- at `$.tray[2]`"."""
    found = re.search(r" - at `\$([^`]*)`$", message)
    path = ""
    for name, index in re.findall(r"\.(\w+)|\[(\d+)]", found[1] if found else ""):
        if not (part := _part(shape, key := name or int(index))):
            break
        path += f"[{key}]" if isinstance(key, int) else f".{key}"
        value, shape = value[key], part
    path = path.removeprefix(".")
    if unknown := re.match(r"(?s)Object contains unknown field `(.*?)`", message):
        known = (field.name for each in _alternatives(shape) if isinstance(each, _Record) for field in each.fields)
        return unknown_key(unknown[1], known, "field")
    if missing := re.match(r"Object missing required field `(\w+)`", message):
        field, wanted = f"{path}.{missing[1]}".removeprefix("."), _part(shape, missing[1]) or types.AnyType()
        return FieldError(f"{field} is missing; it must be {_described(wanted)}.", "missing_field", field)
    sentence = f"{path or subject} must be {_described(shape)}, not {brief(value)}."
    return FieldError(sentence, "bad_field", path)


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
        case types.ListType() | types.VarTupleType():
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
