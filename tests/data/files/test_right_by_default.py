"""Files that could be misread in silence give the right table, or a question."""

import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Font

from replhalf_core import InputError, read_table
from replhalf_core.data.files import limits

SAMPLES = Path(__file__).parent / "samples"
WIDTHS = [4.1, 6.3, 3.8, 7.2, 4.4, 6.8, 3.5, 7.7, 4.9, 6.1, 3.2, 7.4] * 2
TREES = ["oak", "elm"] * 12


@pytest.fixture
def read(tmp_path):
    def read_content(content, **choices):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / "file", **choices)

    return read_content


def trees(**columns):
    return pd.DataFrame({"width": WIDTHS, **columns, "class": TREES})


def counts(table):
    return np.bincount(table.labels + 1)[::2].tolist()


def test_a_rare_word_in_the_first_row_makes_no_header():
    table = read_table(SAMPLES / "no_header_rare_word.csv")
    assert (table.label_name, counts(table)) == ("column 4", [10, 10])


@pytest.mark.parametrize(
    ("first", "row"),
    [
        ("4.5,ash", "{w},{t}"),
        ("4.5,21,ash", "{w},2{i},{t}"),
        ("4.5,unknown,oak", "{w},2{i},{t}"),
        ("4.5,chalk,tall,1", "{w},{t},{t},{b}"),
        ("oak,chalk,oak", "{t},{t},{t}"),
    ],
)
def test_no_kind_of_rare_word_makes_a_header(read, first, row):
    lines = [row.format(w=WIDTHS[i], t=TREES[i], i=i * i % 7, b=i % 2) for i in range(24)]
    last = f"column {first.count(',') + 1}"
    assert read("\n".join([first, *lines]), label=last).label_name == last


@pytest.mark.parametrize("header", ["width,height,oak", "2019,2020,class", "0,1,class"])
def test_a_header_may_hold_numbers_or_one_of_its_columns_words(read, header):
    content = trees(height=WIDTHS[::-1]).to_csv(index=False, header=header.split(","))
    assert read(content).feature_names == tuple(sorted(header.split(",")[:2]))


def test_minus_nine_is_no_pulse_unless_the_user_says_so():
    table = read_table(SAMPLES / "code_minus_nine.csv")
    assert (counts(table), table.features.min()) == ([6, 7], 3.2)
    assert "-9 in “pulse”" in " ".join(table.notes)
    for missing in ("none", [], "9999"):
        assert len(read_table(SAMPLES / "code_minus_nine.csv", missing=missing).labels) == 16
    for missing in ("-9,9999", [-9.0], -9):
        assert counts(read_table(SAMPLES / "code_minus_nine.csv", missing=missing)) == [6, 7]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*range(58, 80, 2)] * 2, [-999, 9999]),
        ([*range(58, 80, 2)] * 2, [999.9, 9998]),
        (range(0, 88, 4), [-99, -999]),
        ([*range(18, 29)] * 2, [-1, -8]),
        ([1, 2] * 11, [9, 9]),
    ],
)
def test_codes_far_from_the_other_values_are_gaps(values, codes):
    column = np.random.default_rng(0).permutation([*values, *codes])
    table = read_table(trees(x=column))
    assert sorted(table.features[:, 1]) == sorted(values)


@pytest.mark.parametrize(
    "values",
    [
        [*range(-9, 3)] * 2,
        [*range(88, 100)] * 2,
        [-1, 0, 1] * 8,
        [0, 9] * 12,
        [0] * 20 + [1, 1, 2, 9],
        [500, 3000, 7000, 9999] * 6,
    ],
)
def test_the_same_numbers_among_their_like_are_values(values):
    assert read_table(trees(x=values)).features[:, 1].tolist() == values


def test_declared_codes_hold_for_words_and_labels_too():
    frame = trees(soil=["clay", "sand", "Refused"] * 8)
    frame.loc[0, "class"], frame.loc[1, "class"] = "refused", "-9"
    table = read_table(frame, classes="oak", missing="REFUSED,-9")
    assert (counts(table), table.categories) == ([11, 11], (("soil", ("clay", "sand", "")),))


@pytest.mark.parametrize(
    "key",
    [
        np.arange(501, 621),
        np.cumsum(np.arange(120) % 7 + 1),
        np.cumsum(np.arange(120) % 7 + 1)[::-1] + 0.0,
        np.roll(np.cumsum(np.arange(120) % 7 + 1), 60),
        np.repeat(np.arange(40), 3),
        np.arange(120) * 7 % 120 + 300,
    ],
    ids=["counted", "with gaps", "falling", "two lists", "three visits", "shuffled"],
)
def test_an_identifier_is_no_feature_whatever_its_name(read, key):
    noise = np.random.default_rng(0).normal(size=120)
    frame = pd.DataFrame({"specimen": key, "x": noise, "class": np.repeat(["a", "b"], 60)})
    assert read(frame.to_csv(index=False)).feature_names == ("x",)


def test_a_file_sorted_by_a_measurement_keeps_it():
    age = np.sort(np.random.default_rng(0).integers(18, 80, 200))
    assert read_table(pd.DataFrame({"age": age, "class": age > 50})).feature_names == ("age",)


def test_guessed_features_cost_at_most_a_quarter_of_the_rows_together():
    table = read_table(SAMPLES / "gaps_add_up.csv")
    assert (len(table.labels), table.feature_names) == (15, ("a", "width"))


def test_the_quarter_is_of_the_chosen_classes():
    frame = pd.concat(
        [trees(x=[np.nan] * 10 + WIDTHS[10:]), *[trees(x=1.5).assign(**{"class": "ash"})] * 2]
    )
    assert counts(read_table(frame, classes="oak,elm")) == [12, 12]


def test_a_skipped_follow_up_question_costs_its_column_and_not_a_group_of_people():
    smokes = ["yes"] * 19 + ["no"] * 5
    table = read_table(trees(smokes=smokes, a_day=WIDTHS[:19] + [None] * 5))
    assert (len(table.labels), table.feature_names) == (24, ("smokes", "width"))
    assert "“a_day”: gaps or text that would cost too many rows, or a whole group" in table.notes[1]
    cured = pd.DataFrame({"width": WIDTHS, "days": WIDTHS[:19] + [None] * 5, "class": smokes})
    assert counts(read_table(cured)) == [5, 19]
    assert len(read_table(trees(smokes=smokes, a_day=[None] * 5 + WIDTHS[5:])).labels) == 19


@pytest.mark.parametrize(
    ("column", "people"),
    [
        ("code", [f"P{n:02}" for n in range(30)]),
        ("mouse", [f"m{n}" for n in range(6)]),
        ("who", [f"{letter}. Smith" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"]),
        ("Patient", ["Ann", "Bo", "Cy", "Di"]),
        ("last name", ["Ng", "Roy", "Sá", "Wu"]),
        ("participant", [3, 8, 1, 4]),
    ],
)
def test_a_column_that_names_individuals_is_left_out(column, people):
    frame = pd.DataFrame({column: people * 24, "width": WIDTHS * len(people)})
    frame["class"] = (["a", "b"] * 15)[: len(people)] * 24
    assert read_table(frame).column_names == ("width",)
    assert column in read_table(frame, features=[column]).column_names


def test_whether_somebody_is_a_patient_is_a_feature():
    assert "patient" in read_table(trees(patient=["yes", "no", "no"] * 8)).feature_names


def test_rare_words_are_pooled():
    table = read_table(trees(soil=["clay"] * 20 + ["peat"] * 3 + ["by Jo's shed"]))
    assert table.categories == (("soil", ("clay",)),)
    assert table.features[:, 0].tolist() == [1] * 20 + [0] * 4
    assert "Jo" not in " ".join(table.notes)


def test_letter_case_counts_in_a_short_code():
    assert counts(read_table(SAMPLES / "genotype.csv", classes="AA"))[1] == 42
    with pytest.raises(InputError, match=r"differ only in letter case.*--classes"):
        read_table(SAMPLES / "genotype.csv")
    table = read_table(trees(gene=["AaBb", "aabb", "AABB"] * 8, ok=["NO", "no", "?"] * 8))
    assert dict(table.categories) == {"gene": ("AABB", "AaBb", "aabb"), "ok": ("NO", "")}


def test_a_column_of_counts_never_wins_over_a_yes_or_no():
    assert read_table(SAMPLES / "label_in_middle.csv").label_name == "Resigned"
    frame = pd.DataFrame({"x": WIDTHS, "left": [0, 1] * 12, "children": [0, 1, 2, 3] * 6})
    with pytest.raises(InputError, match="any of “left”, “children”"):
        read_table(frame)


def test_a_surveys_two_header_rows_keep_the_questions_and_the_answers():
    table = read_table(SAMPLES / "survey_two_headers.csv", label="Do you own a car?")
    assert {"Do you cycle to work?", "Hours of sleep", "Dog", "Fish"} < set(table.column_names)


def test_units_in_an_english_windows_file_are_not_korean():
    assert read_table(SAMPLES / "english_units.csv").feature_names == ("size µm", "temp °C")


def test_a_shared_third_answer_costs_no_row():
    table = read_table(SAMPLES / "shared_third_answer.csv")
    assert len(table.labels) == 20
    assert {"has_shed", "width", "shed_lit = Yes"} < set(table.feature_names)


def test_a_doubled_tab_is_named():
    with pytest.raises(InputError, match=r"Row 4 .* doubled tab at cell 3"):
        read_table(SAMPLES / "doubled_tab.txt")


def test_a_separator_in_doubt_is_asked_and_can_be_named(read):
    content = "".join(f"{i},{i * i % 7}5;it's {TREES[i]}\n" for i in range(12))
    with pytest.raises(InputError, match="--separator"):
        read(content)
    for separator in ("semicolon", ";"):
        assert read(content, separator=separator).features[:2, 0].tolist() == [0.05, 1.15]
    with pytest.raises(InputError, match="Use one of comma, semicolon"):
        read(content, separator="colon")


@pytest.mark.parametrize("extra", ["formatted", "hidden", "notes", "far notes"])
def test_cells_outside_the_table_change_nothing(read, extra):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in [["width", "class"], *zip(WIDTHS, TREES, strict=True)]:
        book.active.append(row)
    other = book.create_sheet("R&D notes", 0)
    if extra == "formatted":
        book["Sheet"]["XFD1048576"].font = Font(bold=True)
    else:
        other["A1"], other["Z500" if extra == "notes" else "XFD1048576"] = "Notes", "End"
        other.sheet_state = "hidden" if extra == "hidden" else "visible"
    book.active = 1
    book.save(out)
    assert read(out.getvalue()).features[:, 0].tolist() == WIDTHS


def test_words_become_features_and_a_gap_is_one_of_them():
    table = read_table(trees(soil=["sand", "Clay", "clay ", None, "?", "sand"] * 4))
    assert table.feature_names == ("soil = Clay", "soil = sand", "soil = (missing)", "width")
    np.testing.assert_array_equal(table.features[:, :3], np.eye(3)[[1, 0, 0, 2, 2, 1] * 4])
    assert read_table(trees(soil=["sand", "clay"] * 12), features="width").categories == ()


def test_only_a_few_repeated_words_are_guessed():
    frame = trees(
        name=[f"tree {chr(65 + i)}" for i in range(24)],
        seen=["2024-05-01", "2024-06-01"] * 12,
        plot_id=["north", "south", "east"] * 8,
        forks=["0", "1", "2", "3+"] * 6,
        staked=["yes", "no", "no"] * 8,
        watered=["yes", "no", None] * 8,
    )
    table = read_table(frame)
    assert table.column_names == ("forks", "staked", "watered", "width")
    assert [name for name, _ in table.categories] == ["forks", "watered"]


def test_a_table_of_words_alone_is_read_and_its_label_asked_if_unclear(read):
    frame = pd.DataFrame({"class": ["e", "p"] * 12, "odor": [*"anfn"] * 6, "cap": [*"xb?s"] * 6})
    assert read(frame.to_csv(index=False)).features.shape == (24, 7)
    with pytest.raises(InputError, match="any of “column 1”, “column 3”"):
        read(frame.to_csv(index=False, header=False))


def test_words_never_take_a_table_past_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 4)
    frame = trees(soil=[*"abcd"] * 6)
    with pytest.raises(InputError, match=r"24 rows by 5 features.*Use fewer columns"):
        read_table(frame)


def test_a_row_that_is_not_used_makes_no_column_of_words(read):
    content = trees(staked=["yes", "no", "no"] * 8).to_csv(index=False).replace("\n", "\n-,,\n", 1)
    assert read(content).feature_names == ("staked", "width")
