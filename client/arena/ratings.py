"""Ratings fitted over all of a run's games at once, by the Bradley-Terry model.

The samples are those of `stats`: one bot's mean score against another over a meeting. Each bot
also has one drawn game against a rating of 0, so that a perfect score gives a finite rating.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from pencilgames.client.arena.stats import Z_95, Samples

#: One game is half of a sample.
_PRIOR = 0.5
_ELO = 400 / math.log(10)

Matrix = list[list[float]]


class FittedRating(NamedTuple):
    """In Elo above the mean of all the bots, with its 95% interval."""

    rating: float
    interval: tuple[float, float]


def fit_ratings(
    count: int, seats: int, samples: Mapping[tuple[int, int], Samples]
) -> list[FittedRating]:
    """`samples` has each two bots that met once, with the scores of the first."""
    # A bot's results against the others at one table go together, and so count for less each.
    weight, strengths = 3 / (seats + 1), [0.0] * count
    for _ in range(100):  # Newton's method, in bounded steps
        slope, curvature = _derivatives(strengths, weight, samples)
        covariance = _inverse(curvature)
        steps = [sum(map(float.__mul__, row, slope)) for row in covariance]
        if (longest := max(map(abs, steps))) < 1e-9:
            break
        strengths = [s + step / max(1, longest) for s, step in zip(strengths, steps, strict=True)]
    mean, spread = sum(strengths) / count, _dispersion(strengths, samples)
    with_mean = [sum(row) / count for row in covariance]
    fitted = []
    for bot, strength in enumerate(strengths):
        variance = covariance[bot][bot] - 2 * with_mean[bot] + sum(with_mean) / count
        # Rounded, so that bots with the same results have the same rating.
        rating = round((strength - mean) * _ELO, 4) + 0.0
        reach = round(Z_95 * math.sqrt(max(0, variance) * spread) * _ELO, 4)
        fitted.append(FittedRating(rating, (rating - reach, rating + reach)))
    return fitted


def _chance(lead: float) -> float:
    return (1 + math.tanh(lead / 2)) / 2


def _derivatives(
    strengths: list[float], weight: float, samples: Mapping[tuple[int, int], Samples]
) -> tuple[list[float], Matrix]:
    """The gradient of the log-likelihood, and its negated Hessian."""
    slope = [_PRIOR * (0.5 - _chance(strength)) for strength in strengths]
    curvature = [[0.0] * len(strengths) for _ in strengths]
    for bot, strength in enumerate(strengths):
        curvature[bot][bot] = _PRIOR * _chance(strength) * _chance(-strength)
    for (one, other), scores in samples.items():
        chance = _chance(strengths[one] - strengths[other])
        surprise = weight * (scores.total - scores.count * chance)
        information = weight * scores.count * chance * (1 - chance)
        for bot, opponent, sign in ((one, other, 1), (other, one, -1)):
            slope[bot] += sign * surprise
            curvature[bot][bot] += information
            curvature[bot][opponent] -= information
    return slope, curvature


def _dispersion(strengths: list[float], samples: Mapping[tuple[int, int], Samples]) -> float:
    """How much the samples scatter about the fit, where coin tosses would give 1.

    As in `stats`, a lost and a won sample are added, so that a short run does not look certain.
    """
    seen, expected, count = 0.0, 0.0, sum(scores.count for scores in samples.values())
    for (one, other), scores in samples.items():
        chance = _chance(strengths[one] - strengths[other])
        seen += scores.squares - 2 * chance * scores.total + scores.count * chance**2
        expected += scores.count * chance * (1 - chance)
    unfitted = max(0, 1 - (len(strengths) - 1) / max(1, count))
    return (seen + 0.5) / (expected * unfitted + 0.5)


def _inverse(matrix: Matrix) -> Matrix:
    """Gauss-Jordan elimination in place, for a positive definite matrix. numpy is optional."""
    for at, row in enumerate(matrix):
        pivot, row[at] = row[at], 1.0
        row[:] = [value / pivot for value in row]
        for other in matrix:
            if other is not row and (factor := other[at]):
                other[at] = 0.0
                other[:] = [value - factor * step for value, step in zip(other, row, strict=True)]
    return matrix
