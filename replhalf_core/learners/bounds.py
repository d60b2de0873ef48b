"""Published sample bounds, with constants and logarithms dropped."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bound:
    """(d^a · ε^−b · τ^−c · ρ^−e)^power."""

    d: float
    eps: float
    tau: float
    rho: float
    power: float = 1.0

    def samples(self, d: int, tau: float, eps: float, rho: float) -> float:
        return float((d**self.d / (eps**self.eps * tau**self.tau * rho**self.rho)) ** self.power)

    @property
    def html(self) -> str:
        """With d in bold, since doing without it is the paper's point."""
        exponents = {"<b>d</b>": self.d, "ε": -self.eps, "τ": -self.tau, "ρ": -self.rho}
        product = " ".join(
            symbol + f"<sup>{exponent:g}</sup>".replace("-", "−") * (exponent != 1)
            for symbol, exponent in exponents.items()
            if exponent
        )
        return product if self.power == 1 else f"({product})<sup>{self.power:g}</sup>"


@dataclass(frozen=True)
class Published:
    """One row of the paper's comparison."""

    #: The name of the learner that runs it here.
    learner: str
    title: str
    source: str
    bound: Bound
    time: str
    #: Whether the output is itself a halfspace. None where the table does not say.
    proper: bool | None


# Impagliazzo, Lei, Pitassi and Sorrell, 2022; Kalavasis, Karbasi, Larsen, Velegkas and Zhou, 2024.
_EARLIER, _PAPER = "earlier work", "this paper"
# fmt: off
ROWS = (
    Published("boost-foams", "Boosting, foams", _EARLIER,
              Bound(d=1, eps=3, tau=8, rho=2, power=1.01), "exponential in d", False),
    Published("boost-box", "Boosting, boxes", _EARLIER,
              Bound(d=3, eps=4, tau=10, rho=2, power=1.01), "polynomial", False),
    Published("sgd", "SGD batches", _PAPER,
              Bound(d=0, eps=2, tau=6, rho=2), "polynomial", True),
    Published("svm", "SVM batches", _PAPER,
              Bound(d=0, eps=1, tau=7, rho=2), "polynomial", True),
    Published("private", "From privacy", _PAPER,
              Bound(d=0, eps=2, tau=4, rho=2), "doubly exponential in 1/τ²", None),
    Published("net", "Net search", _PAPER,
              Bound(d=0, eps=1, tau=4, rho=2), "exponential in 1/τ²", None),
    # The best that any learner can do when it need not replicate.
    Published("plain-svm", "Not replicable", "classical",
              Bound(d=0, eps=1, tau=2, rho=0), "polynomial", None),
)
# fmt: on
BOUNDS = {row.learner: row.bound for row in ROWS}
