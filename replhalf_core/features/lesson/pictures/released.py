"""The steps of the first release, which stored links and talk files name by id or by number."""

#: For each chapter, its steps in their order then, each with the step that is nearest to it now.
RELEASED_STEPS = {
    1: {
        "survey": "labs",
        "guess": "labs",
        "retraining": "labs",
        "definition": "definition",
        "constant": "constant",
        "goal": "labs",
    },
    2: {id: id for id in ("concentrate", "discretise", "guess", "edge", "shift")},
    3: {"halfspace": "halfspace", "margin": "margin", "guess": "margin", "cost": "margin"},
    4: {"counting": "hinge", "hinge": "hinge", "gradient": "descent", "descent": "descent"},
    5: {"average": "average", "guess": "guess", "gap": "gap"},
    6: {"shadow": "projection", "guess": "guess", "scores": "scores"},
    7: {
        "areas": "rounding",
        "unbiased": "unbiased",
        "shared-dart": "shared-thresholds",
        "own-darts": "without-sharing",
    },
    8: {
        "algorithm": "algorithm",
        "grid-length": "grid-length",
        "theorem": "theorem",
        "earlier-work": "earlier-work",
        "exponential-time": "open-questions",
        "open-questions": "open-questions",
        "since-2024": "open-questions",
        "codebook": "codebook",
        "credits": "credits",
    },
}
