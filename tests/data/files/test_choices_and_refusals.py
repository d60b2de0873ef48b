import contextlib
import io
import pickle
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from replhalf_core.data.files import limits
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, read_bytes, read_sheet
from replhalf_core.runtime.errors import InputError

CLEAN = "x,z,kind\n1.5,4,a\n2.5,3,b\n3.5,9,a\n4.5,1,b\n5.5,2,c\n6.5,7,b\n"
DOUBTFUL = 'x,kind\n950,a\n"1,234",b\n12,a\n"2,500",b\n'


def read(content, decimal=None, **choices):
    content = content.encode() if isinstance(content, str) else content
    return make_table(read_sheet(content, "file", Options(decimal)), Choices(**choices))


def workbook(cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def archive(name):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as zipped:
        zipped.writestr(name, CLEAN)
    return out.getvalue()


def test_the_two_commonest_classes_are_the_guess_and_the_rest_is_accounted_for():
    table = read(CLEAN)
    assert table.class_names == ("a", "b")
    assert "Dropped 1 row of other classes (“c”)" in " ".join(table.notes)


def test_one_class_is_set_against_the_rest():
    table = read(CLEAN, label=" KIND", classes=("A",))
    assert table.class_names == ("not a", "a")
    assert table.labels.tolist() == [1, -1, 1, -1, -1, -1]


@pytest.mark.parametrize(
    ("written", "names"),
    [("1.0 -1 +1 -1.0", ("-1", "1")), ("- + - +", ("+", "-")), ("None x None x", ("None", "x"))],
)
def test_spellings_of_a_class(written, names):
    rows = [f"{i * i}.5,{label}" for i, label in enumerate(written.split())]
    table = read("\n".join(["x,label", *rows]))
    assert (table.class_names, len(table.labels)) == (names, 4)


def test_notes_name_the_row_and_column_of_each_loss():
    content = "Title\n\n" + CLEAN + "NA,1,a\n1,-inf,a\n2,abc,b\n3,3,\n"
    notes = " ".join(read(content, features=("x", "z")).notes)
    assert "Dropped 3 rows with a missing or unusable number" in notes
    assert "“x” costs 1 row, such as row 10 (“NA”)" in notes
    assert "“z” costs 2 rows, such as row 11 (“-inf”)" in notes
    assert "1 row with no label (first: row 13" in notes


@pytest.mark.parametrize("other", ["offset y", "y", "target depth", "status"])
def test_a_constant_column_with_a_suggestive_name_is_not_the_label(other):
    rows = "".join(f"{i * i},7,{'ab'[i % 2]}\n" for i in range(6))
    assert read(f"x,{other},tree\n{rows}").class_names == ("a", "b")


def test_repeated_headers_stay_apart():
    assert read(CLEAN.replace("x,z", "x,X")).feature_names == ("x", "X (2)")


def test_the_decimal_mark_settles_a_doubt():
    assert read(DOUBTFUL, "point").features[:, 0].tolist() == [950, 1234, 12, 2500]
    assert read(DOUBTFUL, "comma").features[:, 0].tolist() == [950, 1.234, 12, 2.5]


REFUSALS = {
    "The file is empty": (b" \n\n", {}),
    "header but no rows": ("x,z,kind\n", {}),
    "only one column": ("x\n1\n2\n3\n", {}),
    "only one class, “a”": ("x,label\n1,a\n2,a \n3,a\n4,a\n", {}),
    "no column to learn from": ("x,label\nu,a\nv,b\nw,a\nt,b\n", {}),
    "Every feature is constant .“x”": ("x,label\n1,a\n1,b\n1,a\n1,b\n", {}),
    "3 of “a” and 0 of “b”.*“x” costs 1 row, such as row 3": ("x,y\n1,a\n,b\n3,a\n4,a\n", {}),
    "Row 3, column “x”: “1,234” could be 1234 or 1.234.*--decimal": (DOUBTFUL, {}),
    "“1.234” could be 1.234 or 1234": ("x;y\n950;a\n1.234;b\n12;a\n7;b\n", {}),
    "“77,610” could be 77610 or 77.61": ("x;y\n77,610;a\n12,345;b\n9,100;a\n8,250;b\n", {}),
    "“77.610” could be 77.61 or 77610": ("x;y\n77.610;a\n12.345;b\n9.100;a\n8.250;b\n", {}),
    "Row 3 has more cells than the table's 3": (CLEAN.replace("2.5", "2,5"), {}),
    "Row 2 has more cells": (CLEAN.replace(".", ",").replace("3,5", "1,5"), {}),
    "line 3 never ends": (CLEAN.replace("3,b", '3,"b'), {}),
    "no column “sort”. Its columns are “x”, “z”, “kind”": (CLEAN, {"label": "sort"}),
    "no class “d”. Its classes are “a”, “b”, “c”": (CLEAN, {"classes": ("a", "d")}),
    "Give two different ones": (CLEAN, {"classes": ("a", "A")}),
    "is the label, so": (CLEAN, {"features": ("kind",)}),
    "No feature is chosen": (CLEAN, {"features": ()}),
    "No column looks like a label": ("x,z\n1,2\n3,4\n5,6\n7,8\n", {}),
    "2,000 different values": (
        "id,x\n" + "".join(f"{i},1\n" for i in range(2000)),
        {"label": "id"},
    ),
    "or it is not a table": (pickle.dumps(list(range(300))), {}),
    "is JSON": ('{"x": [1, 2], "y": [0, 1]}', {}),
    "is not “utf-16” text": (CLEAN.encode("utf-16")[:-1], {}),
    "workbook is damaged": (workbook({"A1": 1})[:900], {}),
    "or has a password": (b"\xd0\xcf\x11\xe0" + bytes(600), {}),
    "archive, but not": (archive("table.csv"), {}),
    "900,000 rows by 702 columns": (workbook({"A1": 1, "ZZ900000": 2}), {}),
    "6,000 columns, and the limit is 5,000": (",".join(["1"] * 6000), {}),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(message):
    content, choices = REFUSALS[message]
    with pytest.raises(InputError, match=message):
        read(content, **choices)


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("MAX_BYTES", 20, CLEAN, "larger than the limit"),
        ("MAX_ROWS", 5, CLEAN, "limit of 5 rows"),
        ("MAX_COLUMNS", 2, CLEAN, "3 columns"),
        ("MAX_UNPACKED_BYTES", 1000, workbook({"A1": 1}), "unpacks to"),
    ],
    ids=["bytes", "rows", "columns", "unpacked"],
)
def test_limits(monkeypatch, limit, value, content, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_file_exactly_at_the_limits_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    monkeypatch.setattr(limits, "MAX_COLUMNS", 3)
    assert read(CLEAN).features.shape == (5, 2)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read_bytes(tmp_path / "absent.csv")


@given(st.integers(0, len(CLEAN)), st.integers(0, 30), st.binary(max_size=8) | st.just(b'";\n'))
def test_damage_gives_a_sound_table_or_a_plain_message(start, length, junk):
    content = CLEAN.encode()
    with contextlib.suppress(InputError):
        table = read(content[:start] + junk + content[start + length :])
        assert set(table.labels) == {-1, 1}
        assert abs(table.features).max() < float("inf")
