"""The same table, saved in the ways that spreadsheets and people save it."""

import csv
import io
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandit_core as bc
from bandit_core.importing import ImportingWarning, interpret, load_sheet

TABLES = {
    "counts": [["Variante", "Visiteurs", "Achats"], ["Été", 12000, 1500], ["Dès 5", 800, 200]],
    "rates": [["Variante", "Taux"], ["Été", 0.125], ["Dès 5", 0.25]],
    "log": [["id", "Variante", "Gain"], [7, "Été", 0.25], [3, "Dès 5", 0.25], [9, "Été", 0]],
    "columns": [["Été", "Dès 5"], [0.25, 0.5], [0, 0.25], [0.125, 0]],
    "transposed": [["", "Été", "Dès 5"], ["Visiteurs", 12000, 800], ["Achats", 1500, 200]],
    "support": [["", 0, 0.5, 1], ["Été", 0.75, 0.25, 0], ["Dès 5", 0.6, 0.3, 0.1]],
}
SAVED = Path(__file__).parent / "saved"
EXPECTED = {"Été": 0.125, "Dès 5": 0.25}
MARKS = [(".", ""), (".", ","), (",", ""), (",", "."), (",", "\N{NO-BREAK SPACE}"), (".", "'")]


def means(content, **options):
    return {arm.name: arm.mean for arm in interpret(load_sheet(content), **options).arms}


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("layout", TABLES)
@given(
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from(MARKS),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", None]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from([[], [["Essai de mars"]], [["Essai 2, en mars"], []]]),
    gap=st.sampled_from([None, [], ["", ""]]),
)
def test_text_saved_again(layout, separator, marks, encoding, line_end, quoting, title, gap):
    def spell(cell):
        return (
            cell if isinstance(cell, str) else f"{cell:,}".translate({46: marks[0], 44: marks[1]})
        )

    rows = [[spell(cell) for cell in row] for row in TABLES[layout]]
    if gap is not None:
        rows = [*rows[:2], gap, *rows[2:], gap]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows(title + rows)
    content = text.getvalue().encode(encoding) if encoding else text.getvalue()  # None: pasted
    assert means(content) == pytest.approx(EXPECTED)


@pytest.mark.parametrize("layout", TABLES)
def test_workbook_with_a_cover_and_a_margin(layout):
    rows = [["Essai"], [], *([None, *row] for row in TABLES[layout])]
    assert means(workbook([["Read me first"]], rows)) == pytest.approx(EXPECTED)


def test_workbook_percentages_are_not_divided_twice():
    rows = [["Ad", "CTR (%)"], ["a", 0.031], ["b", 0.5]]
    assert means(workbook(rows, formats=[("B2", "0.0%"), ("B3", "0%")])) == {"a": 0.031, "b": 0.5}


def test_workbook_numbers_have_no_thousands_separator():
    rows = [["arm", "seconds"], ["a", 1.125], ["a", "2,5", None, "typed as text"]]
    assert means(workbook(rows)) == {"a": 1.8125}


def test_other_sheets_are_named():
    reading = interpret(load_sheet(workbook(TABLES["rates"], TABLES["counts"])))
    assert "'Sheet2'" in reading.warnings[0]


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks_that_libreoffice_saved(suffix):
    """The report has a cover, a hidden sheet, a merged title, formulas, an error and a total."""
    report, log = (
        (SAVED / f"{name}.{suffix}").read_bytes() for name in ("report", "sheet_per_arm")
    )
    expected = {"Témoin": 0.005, "Réduction": 0.00875}
    assert means(report) == expected
    assert means(log) == pytest.approx({"Control": 1 / 4, "New page": 2 / 3})
    if suffix == "xls":
        with pytest.raises(bc.InputError, match="a fraction or a percentage"):
            means(report, reward="Taux (%)")
    else:
        assert means(report, reward="Taux (%)") == pytest.approx(expected)


def test_a_percentage_does_not_spread_to_an_equal_number():
    rows = [["arm", "mean", "sd", "share"], ["a", 0.5, 1, 0.5], ["b", 3.7, 1, 0.5]]
    assert means(workbook(rows, formats=[("D2", "0%"), ("D3", "0%")])) == {"a": 0.5, "b": 3.7}


def test_a_percent_sign_that_is_only_shown():
    rows = [["Ad", "Clicks"], ["a", 0.5], ["b", 3.1]]
    shown = [("B2", '0.0"%"'), ("B3", "0.0\\%")]
    assert means(workbook(rows, formats=shown)) == {"a": 0.005, "b": 0.031}


def test_sheets_with_one_header_are_arms_unless_a_column_names_them():
    days = [[["Day", "Views", "Clicks"], ["Mon", 10, n], ["Tue", 30, 3]] for n in (1, 5, 11)]
    assert means(workbook(*days[:2])) == {"Sheet1": 0.1, "Sheet2": 0.2}
    with pytest.raises(bc.InputError, match=r"Row 2 \('Sheet3'\)"):
        means(workbook(*days))
    reordered = [["CLICKS", "Note", "Views"], [2, "fine", 10]]
    assert means(workbook(days[0], reordered)) == {"Sheet1": 0.1, "Sheet2": 0.2}
    assert means(workbook(TABLES["rates"], TABLES["rates"])) == EXPECTED
    assert means(workbook([[1], [0], [0], [0]], [[1], [1]])) == {"Sheet1": 0.25, "Sheet2": 1}
    answers = workbook([["Bought"], ["yes"], ["no"]], [["Bought"], ["no"], ["no"]])
    assert means(answers) == {"Sheet1": 0.5, "Sheet2": 0}
    summary = [["Variant", "Views", "Clicks"], ["A", 40, 4], ["B", 40, 8]]
    assert means(workbook(*days[:2], summary)) == {"Sheet1": 0.1, "Sheet2": 0.2}
    instance = [["mean"], [0.25], [0.75]]
    assert interpret(load_sheet(workbook(instance, instance))).arms[1] == bc.Bernoulli(0.75)
    month = [["Red", "Blue"], [1, 0], [0, 0]]
    assert means(workbook(month, month), layout="columns") == {"Red": 0.5, "Blue": 0}
    metrics = workbook(*([["Visitors", 10], ["Orders", n]] for n in (1, 2)))
    options = {"reward": "Column 1", "trials": "Column 2", "rewarded": "Orders", "per": "Visitors"}
    assert means(metrics, **options) == {"Sheet1": 0.1, "Sheet2": 0.2}
    grid = [["Ad 1", "Ad 2"], [1, 0], [0, 0]]
    assert means(workbook(grid, grid)) == {"Ad 1": 0.5, "Ad 2": 0}


@pytest.mark.parametrize("cell", ["XFD1048576", "ZZ130000"])
def test_a_stray_cell_far_from_the_table(cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(bc.InputError, match="spans too many cells"):
        load_sheet(file.getvalue())


def test_quoted_line_breaks():
    text = '"Name of\nthe arm",rate,comment\n"Two\nlines",0.5,"a,\nb"\nB,0.25,\n'
    assert means(text) == {"Two lines": 0.5, "B": 0.25}


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ",")])
def test_a_long_sorted_log(separator, decimal):
    """The first rows show neither the second arm, nor a decimal mark, nor a gap."""
    rewards = np.random.default_rng(1).exponential(50, 2000).round(2)
    cells = [("A", "0")] * 2000 + [("B", str(x).replace(".", decimal)) for x in rewards]
    lines = [separator.join(row) for row in [("arm", "revenue"), *cells, ("B", "#N/A")]]
    reading = interpret(load_sheet("\n".join(lines)))
    assert [arm.mean for arm in reading.arms] == pytest.approx([0, rewards.mean()], rel=1e-12)
    assert reading.skipped == ["Skipped row 4002: no number in 'revenue'."]


def test_read_arms_takes_paths_and_open_files(tmp_path):
    path = tmp_path / "test.csv"
    path.write_text("A title\narm,rate\nA,0.5\n")
    with warnings.catch_warnings(action="error"), path.open("rb") as file:
        for source in (path, str(path), file):
            assert bc.read_arms(source) == [bc.Bernoulli(0.5, name="A")]


def test_read_arms_warns_of_skipped_data():
    with pytest.warns(ImportingWarning, match="Skipped row 3"):
        bc.read_arms(io.BytesIO(b"arm,reward\nA,1\nA,\nB,0\n"))


def test_the_table_libraries_are_loaded_only_when_needed():
    code = "import sys, bandit_core; print(*sys.modules)"
    root = Path(bc.__file__).parents[1]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert not {"pandas", "python_calamine", "chardet", "clevercsv"} & set(loaded)
