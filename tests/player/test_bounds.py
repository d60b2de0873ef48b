import re

import pytest

from replhalf_core.player.bounds import bounds_step, bounds_table
from replhalf_core.runtime.errors import InputError


def test_the_table_has_the_exponents_and_the_authors_column_proper():
    rows = re.findall("<tr>(.*?)</tr>", bounds_table(["svm", "boost-box"]))
    head, svm, boosting = (re.findall("<t[hd]>(.*?)</t[hd]>", row) for row in rows)
    assert (head[-1], svm[-1], boosting[-1]) == ("Proper", "yes", "no")
    assert svm[2] == "ε<sup>−1</sup> τ<sup>−7</sup> ρ<sup>−2</sup>"


def test_a_bar_is_as_long_as_its_bound():
    bar, words = bounds_step((10, 0.5, 0.1, 0.1), ["net"]).frames[0].panels[0].marks
    assert bar.end[0] == pytest.approx(16_000)
    assert words.text.endswith("16,000, in time exponential in 1/τ²")


def test_a_learner_without_a_bound_is_refused():
    with pytest.raises(InputError, match="Use any of boost-foams"):
        bounds_table(["constant"])
