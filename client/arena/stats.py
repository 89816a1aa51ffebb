"""Elo, its interval, and the sequential test.

The games of a pair share an opening, so they are not independent. One sample is therefore a
bot's mean score over a whole pair. The spread of the samples is estimated as if there had also
been one pair lost and one won, which keeps a short or one-sided run from looking certain.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

from msgspec import Struct

Z_95 = NormalDist().inv_cdf(0.975)
#: The chance of either wrong verdict in the sequential test.
ERROR_RATE = 0.05
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    if not 1e-12 < score < 1 - 1e-12:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


@dataclass
class Samples:
    """Scores from 0 to 1."""

    count: int = 0
    total: float = 0
    squares: float = 0

    def add(self, score: float) -> None:
        self.count += 1
        self.total += score
        self.squares += score * score

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else 0.5

    def _cautious(self) -> tuple[float, float]:
        """The mean and the variance, with a 0 and a 1 added."""
        mean = (self.total + 1) / (self.count + 2)
        return mean, (self.squares + 1) / (self.count + 2) - mean * mean

    def interval(self) -> tuple[float, float]:
        """95% for the true score: Wilson's, for as many coin tosses as would spread this much."""
        if not self.count:
            return 0, 1
        mean, variance = self._cautious()
        pull = Z_95 * Z_95 * variance / (mean * (1 - mean) * self.count)
        centre = (self.mean + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * self.mean * (1 - self.mean) + pull * pull / 4) / (1 + pull)
        return max(0, centre - reach), min(1, centre + reach)

    def log_likelihood_ratio(self, elo0: float, elo1: float) -> float:
        """How much better `elo1` explains the samples than `elo0`, in the normal approximation."""
        low, high = expected_score(elo0), expected_score(elo1)
        return self.count * (high - low) * (2 * self.mean - low - high) / (2 * self._cautious()[1])


class Sprt(Struct, frozen=True):
    """Is the first bot `elo1` stronger than the second (H1), or at most `elo0` (H0)?"""

    elo0: float = 0
    elo1: float = 20

    def verdict(self, samples: Samples) -> Literal["H0", "H1"] | None:
        ratio = samples.log_likelihood_ratio(self.elo0, self.elo1)
        return "H1" if ratio >= BOUND else "H0" if ratio <= -BOUND else None
