"""Dot products of listed pairs of rows."""

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints


@njit(cache=True, nogil=True, fastmath=True)
def pair_products(left: Floats, right: Floats, rows: Ints, columns: Ints) -> Floats:
    """Return `left[rows[i]] @ right[columns[i]]` for each i, without gathering the rows first."""
    products = np.empty(len(rows), np.float32)
    for i in range(len(rows)):
        a, b = left[rows[i]], right[columns[i]]
        total = np.float32(0)
        for k in range(len(a)):
            total += a[k] * b[k]
        products[i] = total
    return products
