import csv
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replhalf_core.runtime.csv_text import csv_line


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t=1", "\r\n =1", "\x00=1"])
def test_text_that_would_be_a_formula_is_marked_as_text(text):
    assert csv_line([text]).startswith("'")


def test_numbers_and_ordinary_text_are_unchanged():
    assert csv_line([-0.5, 3, None, "a,b", "ε; ρ"]) == '-0.5,3,,"a,b",ε; ρ\n'


@given(st.lists(st.text(alphabet="=+-@;,\"' \t\r\n\u2028a"), min_size=2, max_size=4))
def test_any_text_is_one_line_with_no_formula_under_either_separator(texts):
    (line,) = csv_line(texts).splitlines()
    cells = next(csv.reader([line]))
    assert len(cells) == len(texts)
    assert not any(re.match(r"\s*[=+\-@]", cell) for cell in cells + line.split(";"))
