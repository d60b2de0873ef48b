"""Every learner that can be asked for by name."""

from typing import Any

from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.baselines import ConstantLearner, PlainLearner
from replhalf_core.learners.boosting.learner import BoostingLearner
from replhalf_core.learners.nets.learner import NET, PRIVATE
from replhalf_core.learners.protocol import Learner
from replhalf_core.mechanisms.rounding import Box, Foams
from replhalf_core.solvers import SGD, SVM

_OTHERS = (
    BoostingLearner(Box, "Boosting with boxes"),
    BoostingLearner(Foams, "Boosting with foams"),
    NET,
    PRIVATE,
    PlainLearner(SVM),
    PlainLearner(SGD),
    ConstantLearner(),
)
LEARNERS: dict[str, Learner[Any]] = {**AVERAGING, **{each.name: each for each in _OTHERS}}
