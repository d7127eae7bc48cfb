"""The CPU time and accuracy of `lexanchor train` with its defaults, from the compressed Wikipedias to a saved model.

With `--others`, the `src` folders of other checkouts run too. Each compiles its kernels beforehand.
"""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

from pairs import gold_files, parse_arguments

import lexanchor


def cpu_seconds(source, *command):
    """Return the CPU time of a command of the package in `source`, and of its workers."""
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"PYTHONPATH": str(source)}
    subprocess.run([sys.executable, "-m", "lexanchor", *map(str, command)], env=environment, check=True)
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    return end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime


def whole_run(arguments, name, source=None, options=()):
    """Return the model of that name, which is trained once, and the CPU seconds that it took."""
    folder, source = arguments.scratch / name, source or Path(lexanchor.__file__).parents[1]
    if not folder.exists():
        options = (*options, "--threads", arguments.threads) if arguments.threads else options
        texts = [arguments.data / f"wikipedia/{language}.txt.xz" for language in ("es", "en")]
        brief = ("--epochs", 0.1, "--dim", 32, "--overwrite")
        cpu_seconds(
            source, "train", *[arguments.data / "novels/it.txt.xz"] * 2, "-o", f"{folder}-warm-up", *brief, *options
        )
        seconds = cpu_seconds(source, "train", *texts, "-o", folder, "--src-lang", "es", "--tgt-lang", "en", *options)
        folder.with_suffix(".json").write_text(json.dumps(seconds))
    return lexanchor.load(folder), json.loads(folder.with_suffix(".json").read_text())


def main():
    arguments = parse_arguments(__doc__, others=[])
    print("| Checkout | CPU seconds | es→en | en→es |\n|---|---|---|---|")
    for name, source in (("this", None), *((f"other-{at}", Path(each)) for at, each in enumerate(arguments.others))):
        model, seconds = whole_run(arguments, f"whole-{name}", source)
        lists = gold_files(arguments, "es-en").items()
        scores = (lexanchor.evaluate(model, file, reverse=reverse).p_at_1_strict for reverse, file in lists)
        print(f"| {source or name} | {seconds:.0f} |", " | ".join(f"{score:.1f}" for score in scores), "|", flush=True)


if __name__ == "__main__":
    main()
