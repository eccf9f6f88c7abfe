"""Fixed-size records that Python and compiled code both read and write by attribute.

Compiled code passes a record as one pointer and counts no references to it, which keeps control loops quick to run
and to compile.
"""

from functools import cache
from itertools import accumulate
from typing import Any, ClassVar, TypeVar, cast, get_args, get_origin

import numpy as np
from pydantic import BaseModel

T = TypeVar("T")


def floats(*shape: int) -> Any:
    """Declare an array field of a `Record`."""
    return np.dtype((np.float64, shape))


def flags(*shape: int) -> Any:
    """Declare a `Record` field of zeros and ones, since numba has no boolean arrays in records."""
    return np.dtype((np.int64, shape))


class Record:
    """Declares fields as a dataclass does. Calling the class gives a `numpy.record`, zero where no value is given.

    A field is a number, an array (`floats`, `flags`), another record, or a group of numeric settings.
    """

    dtype: ClassVar[np.dtype]

    def __init_subclass__(cls) -> None:
        fields = {name: vars(cls).get(name, kind) for name, kind in cls.__annotations__.items()}
        cls.dtype = _structure(fields)

    def __new__(cls, **values: Any) -> Any:
        record = np.zeros(1, cls.dtype)[0]
        for name, value in values.items():
            assign(record, name, value)
        return record

    def __init__(self, **values: Any) -> None:
        """Never runs; it tells type checkers how the class is called."""

    @classmethod
    def resized(cls: type[T], old: int, new: int) -> type[T]:
        """The same record, with `new` numbers in each of its arrays that has `old`."""
        fields = {name: kind for name, (kind, *_) in cast(Any, cls).dtype.fields.items()}
        fields |= {name: np.dtype((kind.base, (new,))) for name, kind in fields.items() if kind.shape == (old,)}
        return type(cls.__name__, (Record,), {"__annotations__": fields})


def assign(record: Any, name: str, value: Any) -> None:
    """Copy a value, or a group of settings, into a field."""
    if isinstance(value, BaseModel):
        for inner, setting in value:
            assign(record[name], inner, setting)
    else:
        record[name] = value


def copy(original: T) -> T:
    """An independent record with the same content."""
    record = cast(np.record, original)
    return cast(T, np.frombuffer(bytearray(record.tobytes()), record.dtype)[0])


def _structure(fields: dict[str, Any]) -> np.dtype:
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise TypeError(f"numpy's own attributes would hide the fields {hidden}")
    formats = [_dtype(kind) for kind in fields.values()]
    *offsets, size = accumulate((-(-dtype.itemsize // 8) * 8 for dtype in formats), initial=0)
    layout = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size}
    return np.dtype((np.record, layout))


@cache
def _dtype(kind: Any) -> np.dtype:
    if get_origin(kind) is tuple:
        return floats(len(get_args(kind)))
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        return _structure({name: field.annotation for name, field in kind.model_fields.items()})
    return np.dtype(kind.dtype if isinstance(kind, type) and issubclass(kind, Record) else kind)
