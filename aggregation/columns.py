"""Columns of lists, NumPy, pandas or polars, read as codes or as numbers."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from aggregation.arrays import Codes, Floats, compress

MISSING = -1
Objects = NDArray[np.object_]


def pick(table: Any, required: Sequence[str], optional: Sequence[str]) -> dict[str, Any]:
    """Return the named columns of a table, which must be equally long."""
    if not (hasattr(table, "keys") or hasattr(table, "columns")):
        raise ValueError(f"expected a dict of columns or a data frame, not {type(table).__name__}")
    if absent := [name for name in required if name not in table]:
        found = ", ".join(map(str, getattr(table, "columns", table))) or "none"
        raise ValueError(f"there is no column {absent[0]!r}; the columns are: {found}")
    picked = {name: table[name] for name in (*required, *optional) if name in table}
    for name, column in picked.items():
        if (
            isinstance(column, str)
            or not hasattr(column, "__len__")
            or getattr(column, "ndim", 1) != 1
        ):
            raise ValueError(f"column {name!r} must be one flat sequence, not {column!r:.60}")
    if len({len(column) for column in picked.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in picked.items())
        raise ValueError(f"the columns differ in length: {lengths}")
    return picked


def is_missing(value: Any) -> bool:
    """Say whether a cell is empty. Words such as `NA` and `null` are not."""
    if isinstance(value, str):
        return not value
    same = value == value  # False for NaN, and pandas' NA for its NA
    return value is None or not (same is True or same is np.True_)


def factorize(column: Any, name: str) -> tuple[Objects, Codes]:
    """Return a column's values in order of first appearance, and each cell's place or MISSING."""
    if (array := _native(column)) is not None and array.dtype.kind == "i":
        distinct, codes = compress(array.astype(np.intp, copy=False))
        narrow = np.min_scalar_type(len(codes))  # so that more of each table stays in the cache
        first = np.full(len(distinct), len(codes), dtype=narrow)
        np.minimum.at(first, codes, np.arange(len(codes), dtype=narrow))
        order = codes[np.sort(first)]
        place = np.empty_like(first)
        place[order] = np.arange(len(order))
        return distinct[order].astype(object), place[codes].astype(np.intp)
    try:
        if hasattr(column, "factorize"):
            codes, found = column.factorize()
            values = objects(found.tolist())
        else:
            places: dict[Hashable, int] = defaultdict(count().__next__)
            cells = _plain(column)
            codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
            values = objects(list(places))
    except TypeError as error:
        raise ValueError(f"column {name!r} must hold single values: {error}") from None
    if set(map(type, values)) <= {str, int, bool}:
        kept = values != ""
    else:
        kept = np.array([not is_missing(value) for value in values])
    if kept.all():
        return values, codes
    return values[kept], recode(codes, np.where(kept, np.cumsum(kept) - 1, MISSING))


def numbers(column: Any, name: str) -> Floats:
    """Return a column as floats, with NaN for empty cells."""
    array = _native(column)
    if array is not None and array.dtype.kind in "iuf" and not np.isinf(array).any():
        return array.astype(np.float64)
    values, codes = factorize(column, name)
    return np.array([*(_number(value, name) for value in values), np.nan])[codes]


def within(values: Floats, name: str, low: float, high: float) -> Floats:
    slack = 1e-6 * max(abs(low), abs(high))  # 0.8 in 32 bits is a hair above 0.8
    if len(outside := values[(values < low - slack) | (values > high + slack)]):
        raise ValueError(
            f"column {name!r} holds {outside[0]:g}, outside the scale {low:g} to {high:g}"
        )
    return values.clip(low, high, out=values)


def places(values: Sequence[Hashable] | Objects, known: Sequence[Hashable] | Objects) -> Codes:
    """Return each value's place in `known`, or MISSING."""
    if values is known:
        return np.arange(len(known))
    place = dict(zip(known, count(), strict=False))
    return np.fromiter(map(place.get, values, repeat(MISSING)), np.intp, len(values))


def match(ids: Sequence[Hashable] | Objects, known: Objects, source: str, name: str) -> Codes:
    """Return `places`, unless nothing matches only because, say, 1 is written as "1"."""
    found = places(ids, known)
    if (found == MISSING).all() and (alike := set(map(str, ids)) & set(map(str, known))):
        raise ValueError(f"{source} and column {name!r} give the id {min(alike)} different types")
    return found


def recode(codes: Codes, new_places: Codes) -> Codes:
    """Return the new place of each code. MISSING stays MISSING."""
    return np.append(new_places, MISSING)[codes]


def objects(values: Sequence[Any]) -> Objects:
    """Return an array that holds the values themselves."""
    return np.fromiter(values, object, len(values))


def _native(column: Any) -> NDArray[Any] | None:
    """Return a column of plain numbers as an array, with no copy."""
    kind = str(getattr(column, "dtype", "")).lower()
    return np.asarray(column) if kind.startswith(("int", "uint", "float")) else None


def _plain(column: Any) -> Sequence[Any]:
    if isinstance(column, np.ndarray):
        return list(column) if column.dtype.kind in "mM" else column.tolist()
    return column.to_list() if hasattr(column, "to_list") else column


def _number(value: Any, name: str) -> float:
    try:
        if math.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"column {name!r} holds {value!r}, which is not a finite number")
