"""The type of a path. It stands apart from `types`, so that workers which only read text need not import NumPy."""

import os
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]
