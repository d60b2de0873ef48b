"""Every learner that can be asked for by name."""

from typing import Any

from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.baselines import CONSTANT, PLAIN_SGD, PLAIN_SVM
from replhalf_core.learners.boosting.learner import BOOST_BOX, BOOST_FOAMS
from replhalf_core.learners.nets.learner import NET, PRIVATE
from replhalf_core.learners.protocol import Learner

_OTHERS = (BOOST_BOX, BOOST_FOAMS, NET, PRIVATE, PLAIN_SVM, PLAIN_SGD, CONSTANT)
LEARNERS: dict[str, Learner[Any]] = {**AVERAGING, **{each.name: each for each in _OTHERS}}
