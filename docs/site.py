"""MkDocs hooks that make a site of the README, the changelog, this folder and the docstrings."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[1]
# Files beside the package, and their names in the site.
OUTSIDE = {
    "README.md": "index.md",
    "CHANGELOG.md": "changelog.md",
    "LICENSE": "LICENSE.txt",
    "CITATION.cff": "CITATION.cff",
}


def _place(link: str) -> str:
    name = link.removeprefix("../")
    return OUTSIDE.get(name, name.removeprefix("docs/"))


def on_config(config: Any) -> None:
    """Order the pages as the README's table does. Any that it lacks come last."""
    manual = (ROOT / "README.md").read_text("utf-8").partition("## Manual")[2]
    listed = map(_place, re.findall(r"\]\(([^)#]+\.md)\)", manual))
    config.nav = list(dict.fromkeys(["index.md", *listed, *sorted(page.name for page in ROOT.glob("docs/*.md"))]))


def on_files(files: Files, config: Any) -> None:
    """Add the files that lie outside this folder."""
    for name, place in OUTSIDE.items():
        files.append(File.generated(config, place, abs_src_path=str(ROOT / name)))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """Point links at the site's files, and give the reference an entry for each public name."""
    if page.file.src_uri == "api.md":
        public = re.findall(r"from (\S+) import ([^_]\w*)", (ROOT / "src/lexanchor/__init__.pyi").read_text("utf-8"))
        for module, name in sorted(public, key=lambda each: (each[1][0].isupper(), each[1])):
            markdown += f"\n::: lexanchor{module}.{name}\n"
    return re.sub(r"(?<=\]\()[^)#]+", lambda link: _place(link[0]), markdown)
