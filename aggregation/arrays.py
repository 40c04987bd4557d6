"""Operations on long, narrow arrays, where NumPy's general ones are slow."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

Codes = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def compress(keys: Codes) -> tuple[Codes, Codes]:
    """Return the distinct integers, sorted, and each one's place among them."""
    if len(keys) and int(keys.max()) - int(low := keys.min()) < 4 * len(keys):
        shifted = keys - low
        used = np.bincount(shifted) > 0
        return np.flatnonzero(used) + low, shifted if used.all() else (np.cumsum(used) - 1)[shifted]
    return np.unique(keys, return_inverse=True)


def entries(rows: Codes, columns: Codes, shape: tuple[int, int]) -> coo_array:
    """Return a sparse table of ones. A product with it sums over all answers in one pass."""
    index: type[np.integer] = np.int32 if max(*shape, len(rows)) < 2**31 else np.int64
    return coo_array((np.ones(len(rows)), (rows.astype(index), columns.astype(index))), shape=shape)


def incidence(rows: Codes, columns: Codes, shape: tuple[int, int]) -> csr_array:
    """Return `entries` sorted into rows, which pays where a product has several columns."""
    return entries(rows, columns, shape).tocsr()


def blocks(table: Floats) -> Iterator[slice]:
    """Yield runs of rows that fit the processor's cache, for work that passes over them often."""
    rows = max(1, 2**16 // max(table.shape[1], 1))
    return (slice(start, start + rows) for start in range(0, len(table), rows))


def row_max(table: Floats) -> Floats:
    best = np.full(len(table), -np.inf)
    for rows in blocks(table):
        for column in table[rows].T:
            np.maximum(best[rows], column, out=best[rows])
    return best


def row_sum(table: Floats) -> Floats:
    return table @ np.ones(table.shape[1])


def shares(table: Floats) -> Floats:
    """Scale each row to sum to 1."""
    return table / row_sum(table)[:, None]


def softmax(scores: Floats) -> Floats:
    """Turn each row of log-odds into probabilities, in place."""
    for rows in blocks(scores):
        block = scores[rows]
        block -= row_max(block)[:, None]
        np.exp(block, out=block)
        block /= row_sum(block)[:, None]
    return scores
