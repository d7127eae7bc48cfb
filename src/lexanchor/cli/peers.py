"""Answering a command line that was written for VecMap or MUSE with the one that does the same here."""

import shlex
from collections.abc import Sequence

# A flag, and our options for it. {} stands for its value.
_MODES = {
    "--supervised": "--method vecmap --dictionary {}",
    "--semi_supervised": "--method vecmap --dictionary {} --self-learning",
    "--identical": "--method vecmap --init identical",
    "--unsupervised": "--method vecmap --init none",
    "--acl2018": "--method vecmap --init none",
    "--orthogonal": "--method procrustes",
    "--dico_train": "--method muse --dictionary {}",
}
_MAP_OPTIONS = {
    "--vocabulary_cutoff": "--set vocabulary={}",
    "--unsupervised_vocab": "--set init_vocabulary={}",
    "--stochastic_initial": "--set keep={}",
    "--threshold": "--set threshold={}",
    "--n_refinement": "--set refinements={}",
    "--dico_max_rank": "--set max_rank={}",
    "--validation": "--validation {}",
    "--seed": "--seed {}",
}
_SHARED_OPTIONS = {
    "--max_vocab": "--max-vocab {}",
    "--src_lang": "--src-lang {}",
    "--tgt_lang": "--tgt-lang {}",
    "--encoding": "--encoding {}",
}
_MUSE_FILES = ("--src_emb", "--tgt_emb")
_OUTPUT = ("-o", "--output", "--exp_path")
_SEED = ("-d", "--dictionary", "--init_dictionary")
_GOLD = ("-d", "--dictionary", "--dico_eval")
_SWITCHES = (
    *("--identical", "--unsupervised", "--cuda", "--verbose", "-v", "--whiten", "--orthogonal", "--unconstrained"),
    *("--acl2018", "--self_learning", "--dot", "--lowercase"),
)


def answer(arguments: Sequence[str]) -> str | None:
    """Return our command for arguments that hold one of those programs' flags, and None for any others."""
    command = arguments[0] if arguments and arguments[0] in ("map", "evaluate") else None
    if "--help" in arguments or (command is None and arguments and arguments[0].isalpha()):
        return None  # another command
    files, flags = _parsed(arguments[1:] if command else arguments)
    telling = (*_GOLD, *_MUSE_FILES) if command == "evaluate" else (*_MODES, *_MUSE_FILES)
    if not (found := [flag for flag in telling if flag in flags]):
        return None
    _settle_muses_values(flags)
    files = [*(flags.pop(flag) for flag in _MUSE_FILES if flag in flags), *files]
    sides = shlex.join(files[:2]) if len(files) > 1 else "SRC_VECTORS TGT_VECTORS"
    lines = _evaluation(sides, flags) if command == "evaluate" else _mapping(sides, files[2:], flags)
    left = f"\nLeft out: {', '.join(flags)}. See `lexanchor {'evaluate' if command == 'evaluate' else 'map'} --help`."
    commands = "".join(f"\n    {line}" for line in lines)
    return f"{found[0]} is a flag of VecMap or MUSE. Here, run:\n{commands}{left if flags else ''}"


def _parsed(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    files, flags, rest = [], {}, list(arguments)
    while rest:
        name, equals, value = (argument := rest.pop(0)).partition("=")
        if not argument.startswith("-"):
            files.append(argument)
            continue
        name = "--semi_supervised" if name == "--semi-supervised" else name
        follows = not equals and rest and not rest[0].startswith("--")
        is_switch = name in _SWITCHES and not (follows and rest[0].lower() in ("true", "false", "0", "1"))
        flags[name] = rest.pop(0) if follows and not is_switch else value
    return files, flags


def _settle_muses_values(flags: dict[str, str]) -> None:
    """For MUSE, -1 means no limit or no seed, and "default" one of the lists that it downloads."""
    for flag in ("--max_vocab", "--seed"):
        if flags.get(flag) == "-1":
            del flags[flag]
    pair = f"{flags.get('--src_lang', 'en')}-{flags.get('--tgt_lang', 'es')}"
    for flag, words in (("--dico_train", "0-5000"), ("--dico_eval", "5000-6500")):
        if flags.get(flag) == "default":
            flags[flag] = f"data/crosslingual/dictionaries/{pair}.{words}.txt"


def _taken(flags: dict[str, str], table: dict[str, str]) -> list[str]:
    return [ours.format(shlex.quote(flags.pop(flag) or "FILE")) for flag, ours in table.items() if flag in flags]


def _first(flags: dict[str, str], names: Sequence[str], default: str) -> str:
    return shlex.quote(next(filter(None, [flags.pop(name, "") for name in names]), default))


def _mapping(sides: str, outputs: Sequence[str], flags: dict[str, str]) -> list[str]:
    if flags.get("--dico_train") == "identical_char":
        del flags["--dico_train"]
        mode = ["--method muse --init identical"]
    else:
        mode = _taken(flags, _MODES) or ["--method muse --init none"]
    if any(flags.get(flag) for flag in _SEED):
        mode.append(f"--dictionary {_first(flags, _SEED, 'FILE')}")
    if "--self_learning" in flags and "vecmap --dictionary" in mode[0]:
        del flags["--self_learning"]
        mode += ["--self-learning"] * ("--self-learning" not in mode[0])
    model = _first(flags, _OUTPUT, "model")
    options = " ".join([*mode, *_taken(flags, _MAP_OPTIONS | _SHARED_OPTIONS)])
    lines = [
        f"lexanchor map {sides} -o {model} {options}",
        f"lexanchor export {model} {shlex.join(outputs) if len(outputs) == 2 else '-o aligned'}",
    ]
    if "--dico_eval" in flags:
        lines.append(f"lexanchor evaluate {model} {_first(flags, ['--dico_eval'], 'GOLD')}")
    return lines


def _evaluation(sides: str, flags: dict[str, str]) -> list[str]:
    # VecMap ranks by cosine unless it is told otherwise.
    retrieval = flags.pop("--retrieval") if flags.get("--retrieval") in ("nn", "csls") else None
    retrieval = "csls" if retrieval == "csls" or "--dico_eval" in flags else "cosine"
    options = " ".join([f"--retrieval {retrieval}", *_taken(flags, _SHARED_OPTIONS)])
    return [f"lexanchor evaluate {sides} {_first(flags, _GOLD, 'GOLD')} {options}"]
