"""Agreement and error on the clothes, where labs share no image, for several seeds.

python benchmarks/clothes.py [--seeds 5] [--pairs N]
"""

import argparse
from dataclasses import replace

from replhalf_core import Settings, measure
from replhalf_core.measurement.presets import PRESETS

CODEBOOK, PAPER = PRESETS["clothes"].settings, PRESETS["clothes-paper"].settings
OTHERS = {
    "the paper's rounding": PAPER,
    "the same, in the planner's batches": replace(PAPER, batch_size=None),
    "box rounding": replace(PAPER, rounding="box"),
    "an ordinary SVM": Settings(data="clothes", learner="plain-svm", samples=6000),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--pairs", type=int)
    arguments = parser.parse_args()
    seeded = {
        f"codebook, seeds {seed}": replace(CODEBOOK, seed=seed, data_seed=seed)
        for seed in range(arguments.seeds)
    }
    print("| run | images a lab | pairs | agreement (95% over deals) | error | verdict |")
    print("| --- " * 6 + "|")
    for name, settings in (seeded | OTHERS).items():
        report = measure(settings, arguments.pairs)
        print(
            "| {} | {samples_per_run:,} | {pairs} | {agreement:.3f} ({agreement_low:.3f} to "
            "{agreement_high:.3f}) | {error:.4f} | {verdict} |".format(name, **report),
            flush=True,
        )
    print(report["caveat"])


if __name__ == "__main__":
    main()
