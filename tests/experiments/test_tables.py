import csv
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor.reports.curves import Panel, compared_curves
from lexanchor.reports.tables import Cell, ResultTable

TABLE = ResultTable(
    "100% & more",
    ["es→en", "avg"],
    {
        "Joint_Align": [Cell(-4.26, (-5, -0.01), 0.01, bold=True, diverged=True, failed=True), Cell(gap="failed")],
        "=a|*b*": [Cell(61.04), Cell(gap="not run")],
    },
)


def test_markdown():
    assert TABLE.markdown().splitlines()[2:6] == [
        "| System | es→en | avg |",
        "|---|---:|---:|",
        r"| Joint_Align | **-4.3**\*‡ [-5.0, 0.0] | failed |",
        r"| =a\|\*b\* | 61.0 | not run |",
    ]


def test_latex():
    lines = TABLE.latex().splitlines()
    assert r"System & es$\rightarrow$en & avg \\" in lines
    assert r"Joint\_Align & \textbf{$-$4.3}*\ddag{} [$-$5.0, 0.0] & failed \\" in lines
    assert r"\caption{100\% \& more.}" in lines


def test_latex_makes_no_ligatures_of_a_name():
    latex = ResultTable("title", ["one"], {'--init "a-b" ?`': [Cell(1)]}).latex()
    assert r"{-\kern0pt}-init \texttt{\char34}a-b\texttt{\char34} {?\kern0pt}` & 1.0" in latex


def test_csv_keeps_numbers_and_text_apart(tmp_path):
    TABLE.write_csv(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    wanted = {"es→en": "-4.26", "es→en high": "-0.01", "es→en p": "0.01", "avg": "failed", "diverged": "es→en"}
    assert wanted.items() <= first.items()
    assert (first["failed_to_align"], second["failed_to_align"]) == ("es→en", "")
    assert second["system"] == "'=a|*b*"


@given(st.text("a |&\\\n{}%", min_size=1))
def test_no_name_adds_a_row_or_a_column(name):
    table = ResultTable("title", ["one"], {name: [Cell(1)]})
    assert re.sub(r"\\.", "", table.markdown()).count("|") == 9
    latex = re.sub(r"\\.", "", table.latex())
    assert (latex.count("&"), latex.count("%"), latex.count("{") - latex.count("}")) == (2, 0, 0)


@pytest.mark.filterwarnings("error")
def test_names_in_a_plot_stay_text():
    points = [{"run": run, "step": 1, "steps": 1, "p_at_1": 10.0 * run} for run in (1, 2)]
    svg = compared_curves([Panel("es→en", {"_$x$ <b>": points}, {"基线": 15.0}), Panel("zh→en", {}, {})])
    assert {"_$x$ <b>", "基线", "Restart"} <= set(ElementTree.fromstring(svg).itertext())
