"""Every `sh`, `console` and `python` block of the README and docs/ is run on a small model of made-up languages.

The files in `stock` are there for any example to read. Work that is long, or needs a download or a GPU, only has its
arguments checked. So has an example that reads a file that is not in stock, and it is then reported as skipped.
"""

import ast
import inspect
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer
from languages import SOURCE, TARGET, write_text

import lexanchor
from lexanchor.cli.app import app

ROOT = Path(__file__).parents[1]
LONG_COMMAND = re.compile(r"^lexanchor (train|demo|embed|experiment|xnli)\b|encoder|cuda|mine_every")
LONG_PROGRAM = re.compile(r"run_experiment|xnli|\.demo\(|\.embed\(|encoder|cuda|majka|nltk|[\"']/")
# The shell's own syntax, a synopsis's, and paths outside the test's folder.
NOT_PLAIN = re.compile(r"[$<>~]| /|\.\./|\[-|\b(MODEL|SRC|TGT|DATA)\b")
MISSING = re.compile(r"does not exist|No such file")
# The made-up language may lack an example's word, and nobody marks a lexicon between two commands.
EXPECTED = ("Not in the vocabulary", "Error: This model holds no accepted pair")
MODELS = ("model", "es-en", "anchored", "mapped")
SPANISH = [*SOURCE[:-3], "perro", "agua", "montaña"]
ENGLISH = [*TARGET[:-3], "dog", "water", "mountain"]


def blocks():
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))):
        text = page.read_text("utf-8")
        for found in re.finditer(r"^```(sh|console|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            if found[1] == "python" or commands(found[2], found[1]):
                line = text.count("\n", 0, found.start()) + 1
                yield pytest.param(found[1], found[2], id=f"{page.name}:{line}")


def commands(code, language):
    prompt = r"\$ " if language == "console" else "(?:^|&& ) *"
    return re.findall(rf"{prompt}(lexanchor .*)", re.sub(r"\\\n|\n +(?=\[)", " ", code), re.MULTILINE)


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    texts = write_text(folder / "es.txt", SPANISH, 3000, 1), write_text(folder / "en.txt", ENGLISH, 6000, 2)
    settings = lexanchor.TrainSettings(dim=32, window=2, sample=0, epochs=3)
    model = lexanchor.train(*texts, settings, src_lang="es", tgt_lang="en", threads=1)
    for name in MODELS:
        lexanchor.save(model, folder / name, threads=1)
    for name, vectors in zip(("es", "en", "es.aligned", "en.aligned"), (*model.sides(), *model.aligned()), strict=True):
        lexanchor.write_vectors(vectors, folder / f"{name}.vec")
    shutil.copy(folder / "es.vec", folder / "more-spanish.vec")
    lines = [f"{word}\t{other}\n" for word, other in zip(SPANISH, ENGLISH, strict=True)]
    (folder / "train.txt").write_text("".join(lines[40:200]), "utf-8")
    for name in ("gold.txt", "es-en.txt", "es-en.test.txt", "lists.tsv"):
        (folder / name).write_text("".join(lines[200:]), "utf-8")
    (folder / "es-en.reviewed.tsv").write_text("source\ttarget\treview\nperro\tdog\taccept\nagua\tdog\treject\n")
    return folder


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
@pytest.mark.parametrize(("language", "code"), list(blocks()))
def test_example(language, code, stock, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for entry in stock.iterdir():
        (shutil.copytree if entry.is_dir() else shutil.copy)(entry, tmp_path / entry.name)
    missing = (
        run_program(code, stock, monkeypatch) if language == "python" else run_commands(code, language, cli, stock)
    )
    if missing:
        pytest.skip(f"only its arguments are checked: {missing[0]}")


def run_commands(code, language, cli, stock):
    missing = []
    for command in commands(code, language):
        # A synopsis is checked with all its [--options], and the first of each one|other.
        plain = re.sub(r"\b\|[-\w]+", "", re.sub(r"\[(-[^]]*)\](\.\.\.)?", r"\1", command))
        words = shlex.split(plain, comments=True)
        words = words[1 : next((at for at, word in enumerate(words) if word in ("|", "<", ">", "&&")), None)]
        check_command(words)
        output = words[words.index("-o") + 1] if "-o" in words else None
        if output in MODELS:
            shutil.rmtree(output, ignore_errors=True)
        if NOT_PLAIN.search(command.partition("#")[0]) or LONG_COMMAND.search(command):
            if words[0] in ("train", "demo", "rerank") and output:
                shutil.copytree(stock / "model", Path(output).name, dirs_exist_ok=True)
            continue
        outcome = cli(*words)
        if outcome.status and MISSING.search(outcome.stderr):
            missing.append(outcome.stderr.strip())
        else:
            assert outcome.status == 0 or outcome.stderr.startswith(EXPECTED), outcome.stderr
    return missing


def check_command(words):
    """Raise the usage error that the command line would report."""
    command, words = typer.main.get_command(app), list(words)
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    if not {"--help", "--version"} & set(words):
        assert not hasattr(command, "commands"), f"there is no command {words[0]}"
        command.make_context("lexanchor", words)


def run_program(code, stock, monkeypatch):
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and (name := re.fullmatch(r"lexanchor\.(\w+)", ast.unparse(call.func))):
            inspect.signature(getattr(lexanchor, name[1])).bind(*call.args, **{each.arg: 0 for each in call.keywords})
    if LONG_PROGRAM.search(code):
        return []
    model = lexanchor.load(stock / "model")
    monkeypatch.setattr(lexanchor, "train", lambda *_, **__: model)
    for name in set(MODELS) & set(re.findall(r'save\(\w+, "([^"]+)"', code)):
        shutil.rmtree(name)
    names = dict.fromkeys(("model", "alignment", "anchored", "mapped"), model)
    tags = {"source_tags": {"perro": "noun"}, "target_tags": {"dog": "noun"}}
    try:
        exec(code, {"lexanchor": lexanchor, "np": np, "seed": "train.txt", **names, **tags})
    except lexanchor.InputError as error:
        if not MISSING.search(str(error)):
            raise
        return [str(error)]
    return []
