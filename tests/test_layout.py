import ast
from pathlib import Path

import lexanchor

ORDER = [
    "core",
    "kernels",
    "formats",
    "text",
    "retrieval",
    "mapping",
    "training",
    "evidence",
    "lexicon",
    "evaluation",
    "xnli",
    "recipes",
    "reports",
    "experiments",
    "cli",
]


def test_a_package_imports_only_from_those_above_it():
    root = Path(lexanchor.__file__).parent
    for file in root.glob("*/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("lexanchor."):
                assert ORDER.index(node.module.split(".")[1]) <= ORDER.index(file.relative_to(root).parts[0]), file


def test_every_public_name_loads_and_is_documented():
    for name in set(lexanchor.__all__) - {"__version__"}:
        assert getattr(lexanchor, name).__doc__, name
