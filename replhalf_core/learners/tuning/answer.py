"""The one answer to "would another lab get the same model?", wherever it is asked."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

from scipy.stats import entropy

from replhalf_core.learners.tuning.frontier import Frontier
from replhalf_core.runtime.formatting import big_number, significant

#: Fewer do not fill ten of the smallest batches.
FEWEST_ROWS = 50
# The best of many tries on pure noise seldom passes this: 3.3 standard errors, squared.
_LUCK = 11.0

Kind: TypeAlias = Literal["yes", "no", "inaccurate", "useless", "too few rows"]


@dataclass(frozen=True)
class Answer:
    kind: Kind
    headline: str
    detail: str
    #: In each lab, for an agreement of 1 − ρ. None if the model is not worth agreeing on.
    rows_needed: int | None

    @property
    def message(self) -> str:
        return f"{self.headline} {self.detail}"


def answer_for(frontier: Frontier, index: int) -> Answer:
    """For the point of the frontier with this index."""
    point, goal = frontier.points[index], 1 - frontier.rho
    size = f"{frontier.rows:,} rows in each lab"
    useful = useful_error(frontier)
    needed = frontier.rows_needed_at(index) if point.error < useful else None
    if (fewest := min(frontier.rows, frontier.pilot_rows)) < FEWEST_ROWS:
        size = size if fewest == frontier.rows else f"{fewest} pilot rows"
        remedy = f"A prediction needs at least {FEWEST_ROWS}, so these figures are only rough."
        return Answer("too few rows", f"Too early to say, with {size}.", remedy, needed)
    if needed is None:
        reason = (
            f"The predicted error of {point.error:.1%} is not clearly below the "
            f"{frontier.commonest_error:.1%} of always naming the commonest class, so agreeing on "
            "such a model would mean nothing."
        )
        return Answer("useless", f"No useful model, with {size}.", reason, None)
    outcome = (
        f"{frontier.giveaway} Two labs are predicted to get the identical model "
        f"{chance(point.agreement)} of the time, against a goal of {100 * goal:.3g}%. On average "
        f"over seeds, such models get {point.error:.1%} of new rows wrong."
    ).strip()
    if point.agreement < goal:
        rows = big_number(significant(needed, 2))
        remedy = f"For that goal, each lab would need about {rows} rows"
        coarser = [each.error for each in frontier.points if each.agreement >= goal]
        if coarser and coarser[0] < (frontier.best_error + frontier.commonest_error) / 2:
            remedy += (
                ". Or keep these rows and round the model's weights more coarsely, "
                f"which gets {coarser[0]:.1%} wrong on average"
            )
        return Answer("no", f"Not with {size}.", f"{outcome} {remedy}.", needed)
    outcome += f" The best linear classifier found gets {frontier.best_error:.1%} wrong"
    outcome += f", and {100 * frontier.eps:.3g} points more are allowed."
    if not point.is_accurate:
        return Answer("inaccurate", f"Only at a high error, with {size}.", outcome, needed)
    return Answer("yes", f"Yes, with {size}.", outcome, needed)


def useful_error(frontier: Frontier) -> float:
    """A useful model errs less than this. It is 0 if the pilot shows no gain worth the name.

    The best model must be two standard errors below the commonest class's error, and beyond luck.
    A rounded one must be as clearly below, or else keep half of the best model's gain.
    """
    best, commonest, rows = frontier.best_error, frontier.commonest_error, frontier.pilot_rows
    clearly = commonest - 2 * math.sqrt(commonest * (1 - commonest) / rows)
    # By Fano's inequality, the least G-statistic of predictions that have this error.
    evidence = 2 * rows * (entropy([commonest, 1 - commonest]) - entropy([best, 1 - best]))
    return max(clearly, (best + commonest) / 2) if best < clearly and evidence > _LUCK else 0.0


def chance(share: float) -> str:
    """Rounded down, so that a near miss never reads as the target, or as certainty."""
    return "under 1%" if 0 < share < 0.01 else f"{math.floor(100 * share + 1e-9)}%"
