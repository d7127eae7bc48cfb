"""An option that takes two values and may be repeated, which Typer does not offer."""

from pathlib import Path
from typing import Any

import typer
from typer.core import TyperCommand

PAIR_OPTION = "--parallel-pair"


class PairingCommand(TyperCommand):
    """Reads the option with two values as the option twice."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        args = [part for arg in args for part in (arg.split("=", 1) if arg.startswith(f"{PAIR_OPTION}=") else [arg])]
        for at in reversed([at for at, arg in enumerate(args) if arg == PAIR_OPTION]):
            if sum(not value.startswith("-") for value in args[at + 1 : at + 3]) < 2:
                raise typer.BadParameter(f"{PAIR_OPTION} takes two files: the source's, then the target's.", ctx)
            args.insert(at + 2, PAIR_OPTION)
        return super().parse_args(ctx, args)


def in_pairs(paths: list[Path] | None) -> list[tuple[Path, Path]]:
    """Put the option's values together again."""
    return list(zip(paths[::2], paths[1::2], strict=True)) if paths else []
