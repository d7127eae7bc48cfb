"""Type aliases used throughout."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.paths import PathLike as PathLike

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
