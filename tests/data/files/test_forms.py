"""The same table, saved in many ways, is the same table."""

import csv
import io
import unicodedata
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, read_sheet
from replhalf_core.runtime.errors import InputError

HEADER = ["count", "length", "offset", "site", "species"]
ROWS = [
    [950 + 331 * (5 * i % 12), 1200.5 + 7.25 * (i * i % 11), (i * 7 % 12 - 6) / 8, site, species]
    for i, (site, species) in enumerate(
        zip(["Málaga", "Zürich, north", "Oslo"] * 4, ["Gentoo", "Adélie"] * 6, strict=True)
    )
]


def text(rows=ROWS, header=HEADER, number=str, separator=",", **options):
    out = io.StringIO()
    cells = [[c if isinstance(c, str) else number(c) for c in row] for row in rows]
    writer = csv.writer(out, delimiter=separator, lineterminator="\n", **options)
    writer.writerows([header, *cells] if header else cells)
    return out.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def european(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


def indexed(name, first=0):
    return text([[first + i, *row] for i, row in enumerate(ROWS)], [*name, *HEADER])


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return make_table(read_sheet(content, "file"), Choices())


FORMS = {
    "clean": text(),
    "semicolons": text(separator=";"),
    "decimal commas": text(separator=";", number=lambda v: str(v).replace(".", ",")),
    "quoted decimal commas": text(number=lambda v: str(v).replace(".", ",")),
    "tabs": text(separator="\t"),
    "pipes": text(separator="|"),
    "spaces": text(separator=" ").replace(" -", "   -"),
    "tabs and prose": text([[*r[:3], f"{r[3]}, by the sea", r[4]] for r in ROWS], separator="\t"),
    "declared separator": "sep=;\n" + text(separator=";"),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    **{name: text().encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    "single quotes": text(quotechar="'", quoting=csv.QUOTE_NONNUMERIC, number=float),
    "spaces and decimal commas": text(separator=" ", number=european),
    "tabs and thousands commas": text(separator="\t", number="{:,}".format),
    "decomposed accents": unicodedata.normalize("NFD", text()),
    "windows line ends": text().replace("\n", "\r\n"),
    "old mac line ends": text().replace("\n", "\r"),
    "doubled line ends": text().replace("\n", "\r\r\n"),
    "title": "Penguins, 2024\n\n" + text(),
    "padded title": "Penguins,,,,\n,,,,\n" + text(),
    "export details": "Rows,12\nBy,Ann,on,Monday\nVersion,2\n\n" + text(),
    "comments": "# one, two, three, four, five\n" + text(),
    "group names": "size,size,size,about,about\n" + text(),
    "units": text([["-", "(mm)", "(mm)", "", ""], *ROWS]),
    "totals": text([*ROWS, ["Total", 5, 6, "", ""]]),
    "code fence": f"```csv\n{text()}```\n",
    "blank rows": text([*ROWS[:3], [], [" "], [""] * 5, *ROWS[3:], [""] * 5]),
    "trailing separator": text().replace("\n", ",\n"),
    "trailing separator in the data only": text([[*row, ""] for row in ROWS]),
    "stray spaces": text(header=[f" {name}\xa0" for name in HEADER], number=" {} ".format),
    "capitals": text().upper(),
    "mixed case labels": text().replace("Gentoo", "gentoo ", 2).replace("Adélie", "ADÉLIE", 1),
    "columns reversed": text([row[::-1] for row in ROWS], HEADER[::-1]),
    "thousands commas": text(number="{:,}".format),
    "thousands points": text(separator=";", number=european),
    "thousands spaces": text(separator=";", number=lambda v: european(v).replace(".", "\u202f")),
    "thousands apostrophes": text(number=lambda v: f"{v:,}".replace(",", "'")),
    "exponents": text(number="{:.8E}".format),
    "typographic minus": text().replace("-", "−"),
    "bracketed negatives": text(number=lambda v: f"({-v})" if v < 0 else f"${v}"),
    "trailing minus": text(number=lambda v: f"{-v}-" if v < 0 else f"+{v}"),
    "percent": text(number=lambda v: f"{100 * v}%"),
    "full-width digits": text().replace("950", "９５０"),
    "nameless index": indexed([""]),
    "pandas index": indexed(["Unnamed: 0"]),
    "identifier": indexed(["Sample ID"], 5000),
    "counter": indexed(["n"], 1),
    "R row names": indexed([], 1),
    "serial dates": indexed(["date"], 45292),
    "no header": text(header=None),
    "numbers for a header": text(header=["0", "1", "2", "3", "4"]),
    "wavelengths for a header": text(header=["400", "402", "404", "site", "species"]),
    "constant column": text([[7, *row] for row in ROWS], ["batch", *HEADER]),
    "workbook": workbook([HEADER, *ROWS]),
    "workbook with notes": workbook([["Read me"]], [["Title"], [], HEADER, *ROWS]),
    "workbook, offset": workbook([[], *([None, *row] for row in [HEADER, *ROWS])]),
    "workbook of text": workbook([HEADER, *([*map(european, r[:3]), *r[3:]] for r in ROWS)]),
    **{
        f"missing as {spelling!r}": text([[1, spelling, 2, "Oslo", "Gentoo"], *ROWS])
        for spelling in ("", "NA", "n/a", "NaN", "NULL", "?", "-", "#N/A", "#DIV/0!", "inf", "ca 5")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    table = read(FORMS[form])
    sites = np.eye(3)[[0, 2, 1] * 4]  # Málaga, Oslo and Zürich, each a feature.
    expected = np.column_stack([[row[:3] for row in ROWS], sites])
    np.testing.assert_array_equal(table.features, expected)
    np.testing.assert_array_equal(table.labels, [1, -1] * 6)
    assert [name.casefold() for name in table.class_names] == ["adélie", "gentoo"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ("больной", "здоровый")),
        ("cp1250", ("dąb", "żółty")),
        ("cp1252", ("não", "sim")),
        ("cp1254", ("erkek", "kadın")),
        ("cp1257", ("eglė", "ąžuolas")),
    ],
)
def test_windows_encodings_keep_the_names(encoding, names):
    content = text().replace("Adélie", names[0]).replace("Gentoo", names[1])
    content = content.replace("á", "a").replace("ü", "u")
    assert read(content.encode(encoding)).class_names == names


def test_an_encoding_in_doubt_is_asked():
    content = text(
        [[i * i, 5 - i, "sí" if i % 2 else "no"] for i in range(30)], ["año", "tamaño", "clase"]
    )
    with pytest.raises(InputError, match=r"could be any of .*1252.*--encoding"):
        read(content.encode("cp1252"))


def test_an_old_workbook_keeps_dates_truths_and_errors_apart_from_numbers():
    table = read((Path(__file__).parents[2] / "fixtures" / "old-excel.xls").read_bytes())
    assert table.features.tolist() == [[1.234], [950], [-2], [0.5]]
    assert table.class_names == ("False", "True")


def test_a_stored_number_is_never_taken_for_thousands():
    rows = [["x", "z", "y"], *([1.234 if i % 2 else 950, "0,5", i % 2] for i in range(6))]
    assert set(read(workbook(rows)).features[:, 0]) == {1.234, 950}


@pytest.mark.parametrize("separator", "\t;|")
def test_a_file_is_not_cut_at_its_thousands(separator):
    values = [1e9 + 1000.5 * i for i in range(12)]
    rows = [[value, "ab"[i % 2]] for i, value in enumerate(values)]
    table = read(text(rows, ["x", "y"], "{:,}".format, separator).encode())
    assert table.features[:, 0].tolist() == pytest.approx(values, rel=1e-6)


@given(
    st.lists(st.floats(-1e12, 1e12), min_size=5, max_size=9),
    st.sampled_from([(",", repr), ("\t", "{:,}".format), (";", european)]),
)
def test_numbers_come_back_exactly(values, form):
    values = [0.5, *values]
    rows = [[value, "ab"[i % 2]] for i, value in enumerate(values)]
    content = text(rows, ["x", "y"], form[1], form[0]).encode()
    sheet = read_sheet(content, "file", Options(missing=()))
    np.testing.assert_array_equal(sheet.column("x").values, values)
