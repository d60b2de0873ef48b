"""Forms found in public data. Each sample has 12 invented rows, 6 of each class."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from replhalf_core import InputError, read_table
from replhalf_core.cli import main

SAMPLES = Path(__file__).parent / "samples"
TREES, SIZES = ("elm", "oak"), ("height", "width")


@pytest.fixture
def read(tmp_path):
    def read_content(content, **choices):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **choices)

    return read_content


def rows(*makers, count=12):
    return "".join(",".join(str(make(i)) for make in makers) + "\n" for i in range(count))


def size(i):
    return i * i % 7 + 0.5


def tree(i):
    return TREES[i % 2]


@pytest.mark.parametrize(
    ("name", "label", "features", "classes", "note"),
    [
        ("row_dot_names.csv", "class", SIZES, TREES, "“row.names”: a row number"),
        ("dates_yyyymmdd.csv", "class", ("width",), TREES, "“date”: dates"),
        ("ticket_codes.csv", "class", SIZES, TREES, "“ticket”: gaps or text"),
        ("commented.arff", "class", SIZES, TREES, "“height”, “width”"),
        ("r_shuffled_row_names.txt", "class", SIZES, TREES, "“column 1”: no name"),
        ("merged_header.xlsx", "class", ("girth", "height", "length", "width"), TREES, "1 row"),
        ("merged_labels.xlsx", "class", ("height", "plot", "width"), TREES, "“class”"),
        ("orange_three_rows.tab", "species", SIZES, TREES, "rows 4 to 15: skipped 2"),
        ("single_quoted_labels.csv", "column 3", ("column 1", "column 2"), ("-1", "1"), "header"),
    ],
)
def test_every_row_is_kept_with_the_right_columns(name, label, features, classes, note):
    table = read_table(SAMPLES / name)
    assert (table.label_name, table.feature_names, table.class_names) == (label, features, classes)
    assert np.bincount(table.labels + 1).tolist() == [6, 0, 6]
    assert note in " ".join(table.notes)


def test_a_sorted_identifier_is_left_out_unless_it_is_asked_for():
    assert read_table(SAMPLES / "no_header_id.data").feature_names == ("column 2", "column 3")
    table = read_table(SAMPLES / "no_header_id.data", features="column 1, column 2")
    assert table.feature_names == ("column 1", "column 2")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("when", lambda i: 20210301 + 100 * (i % 5)),
        ("when", lambda i: 20210301120000 + i % 5),
        ("time", lambda i: 1_700_000_000 + 60 * i),
        ("PassengerId", lambda i: 892 + i),
        ("code", lambda i: 1_000_025 + i * 7919 % 101),
        ("row_names", lambda i: i * 5 % 12),
    ],
)
def test_identifiers_and_dates_never_pass_without_a_note(read, name, value):
    table = read(f"{name},x,class\n" + rows(value, size, tree))
    assert any(f"“{name}”" in note for note in table.notes[1:])


def test_yes_and_no_with_a_third_answer_cost_no_row():
    table = read_table(SAMPLES / "yes_no_unknown.csv")
    assert len(table.labels) == 12
    assert table.categories == (("staked", ("no", "yes")),)  # Two rows are pooled.


def test_a_costly_column_is_used_when_it_is_asked_for():
    table = read_table(SAMPLES / "ticket_codes.csv", features="Ticket, width")
    assert (table.feature_names, len(table.labels)) == (("ticket", "width"), 8)


def test_rows_that_every_feature_lacks_count_against_none(read):
    table = read("x,z,class\n" + rows(size, size, tree, count=6) + rows(*[lambda i: ""] * 2, tree))
    assert table.features.shape == (6, 2)


@pytest.mark.parametrize(
    ("name", "rivals", "label"),
    [
        ("no_header_text_first.csv", "“column 1”, “column 4”", "column 4"),
        ("weak_label_word.csv", "“soil_type”, “felled”", "felled"),
    ],
)
def test_a_toss_up_for_the_label_is_asked(name, rivals, label):
    with pytest.raises(InputError, match=f"any of {rivals}.*--label"):
        read_table(SAMPLES / name)
    assert read_table(SAMPLES / name, label).label_name == label
    assert len(read_table(SAMPLES / name, label).column_names) == 3


def test_two_columns_named_like_a_label_are_a_toss_up(read):
    with pytest.raises(InputError, match="any of “survived”, “class”"):
        read("survived,class,x\n" + rows(lambda i: i % 2, tree, size))


def test_a_last_column_of_two_values_beats_a_first_one_of_counts(read):
    assert read(rows(lambda i: i % 5, size, lambda i: i % 2)).label_name == "column 3"


def test_libsvm_has_zeros_where_a_feature_is_absent():
    table = read_table(SAMPLES / "sparse.libsvm")
    assert (table.class_names, table.labels[:3].tolist()) == (("-1", "1"), [-1, 1, -1])
    assert table.features[:3].tolist() == [[2.05, 0, 5.9], [3.95, 0, 5.09], [2.26, 6.5, 4.26]]


@pytest.mark.parametrize("name", ["commented.arff", "sparse.libsvm"])
@pytest.mark.parametrize("line_end", [b"\r", b"\r\n"])
def test_any_line_end_will_do(read, name, line_end):
    table = read((SAMPLES / name).read_bytes().replace(b"\n", line_end))
    assert table.feature_names == read_table(SAMPLES / name).feature_names


def test_a_remark_in_the_first_row_does_not_make_it_a_header(read):
    table = read("7.5,about 2,1\n" + rows(size, size, lambda i: i % 2))
    assert table.feature_names == ("column 1", "column 2")


def test_a_wide_libsvm_file_is_refused_before_it_is_made_dense(read):
    with pytest.raises(InputError, match="2,000,000,000 columns, and the limit"):
        read("1 1:1 2000000000:1\n-1 2:1\n")


def test_arff_keeps_quoted_names_accents_and_gaps(read):
    head = (
        "@RELATION r\r\n@ATTRIBUTE 'Länge cm' REAL\r\n@ATTRIBUTE k {'rote Föhre',R&D}\r\n@DATA\r\n"
    )
    table = read(head + "1.234,'rote Föhre'\r\n950,R&D\r\n% a comment\r\n?,R&D\r\n" * 2)
    assert (table.feature_names, table.class_names) == (("Länge cm",), ("R&D", "rote Föhre"))
    assert table.features[:, 0].tolist() == [1.234, 950] * 2
    with pytest.raises(InputError, match="no string attribute"):
        read(head.replace("REAL", "STRING") + "a,R&D\n")


@pytest.mark.parametrize("encoding", ["cp932", "utf-16-le", "utf-16-be", "mac-roman"])
def test_naming_the_encoding_settles_it(read, encoding):
    names = ("りんご", "バナナ") if encoding == "cp932" else ("été", "œuf")
    content = ("x,class\n" + rows(size, lambda i: names[i % 2])).encode(encoding)
    table = read(content, encoding=encoding)
    assert table.class_names == names
    assert table.notes[1].startswith(f"Read the text as {encoding}.")


def test_a_header_that_starts_like_a_picture_is_text(read):
    assert read("BMI,class\n" + rows(size, tree)).feature_names == ("BMI",)


def test_a_sheet_is_picked_by_name_and_named_in_the_notes(read):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, count in (("Spring", 12), ("Autumn", 6)):
        sheet = book.create_sheet(title)
        for row in [["x", "class"], *([size(i), tree(i)] for i in range(count))]:
            sheet.append(row)
    book.save(out)
    assert "Read the sheet “Spring”" in read(out.getvalue()).notes[1]
    assert len(read(out.getvalue(), sheet="autumn").labels) == 6
    with pytest.raises(InputError, match=r"no sheet “Winter”.*“Spring”, “Autumn”"):
        read(out.getvalue(), sheet="Winter")


def test_a_data_frame_gives_its_exact_numbers():
    values = np.random.default_rng(0).normal(size=(12, 2)) * [1e-9, 1e12]
    frame = pd.DataFrame(values, index=list("abcdefghijkl"))
    frame[2] = pd.array([1.234, 950, None] + [7] * 9, dtype="Float64")
    frame["when"] = pd.date_range("2024-01-01", periods=12)
    frame[7] = pd.Categorical([tree(i) for i in range(12)])
    table = read_table(frame, 7, drop=[])
    assert (table.feature_names, table.class_names) == (("0", "1", "2"), TREES)
    np.testing.assert_array_equal(table.features, frame[[0, 1, 2]].dropna().to_numpy(float))


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame({"x": [], "class": []})])
def test_an_empty_data_frame_is_refused(frame):
    with pytest.raises(InputError):
        read_table(frame)


def test_the_command_takes_negative_classes_and_names_its_columns(capsys):
    flags = "--label y --classes -1,1 --drop height --encoding utf-8 --batches 3"
    assert main(["run", "--data", str(SAMPLES / "plus_minus_one.csv"), *flags.split()]) == 0
    out, err = capsys.readouterr()
    assert "Label: “y”. Features: “width”.\nRead the text as utf-8." in err
    assert "-1 against 1" in out
