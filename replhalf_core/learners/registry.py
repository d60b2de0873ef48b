"""Every learner that can be asked for by name. Listing one here is all it takes."""

from replhalf_core.learners.averaging.learner import SGD_LEARNER, SVM_LEARNER
from replhalf_core.learners.baselines import CONSTANT, PLAIN_SGD, PLAIN_SVM
from replhalf_core.learners.boosting.learner import BOOST_BOX, BOOST_FOAMS
from replhalf_core.learners.nets.learner import NET, PRIVATE
from replhalf_core.learners.protocol import Learner

LEARNERS: dict[str, Learner] = {
    learner.name: learner
    for learner in (
        SVM_LEARNER,
        SGD_LEARNER,
        BOOST_BOX,
        BOOST_FOAMS,
        NET,
        PRIVATE,
        PLAIN_SVM,
        PLAIN_SGD,
        CONSTANT,
    )
}
