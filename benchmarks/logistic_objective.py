"""The objective that a logistic regression reached, computed without the solver that produced it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from datasets import Array, Data

type ObjectiveByAlpha = dict[str, float]  # Alphas are rounded, since peers hand them back through 1 / C or lambda.


@dataclass(frozen=True)
class LogisticObjective:
    """The summed log loss + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2)."""

    l1_ratio: float

    def values(self, data: Data, solutions: Array) -> ObjectiveByAlpha:
        """A fit is one row per class, or a single row for two classes: the alpha, the intercept, the coefficients."""
        classes = int(data.y.max()) + 1
        fits = solutions.reshape(-1, 1 if classes == 2 else classes, 2 + data.X.shape[1])
        return {f"{fit[0, 0]:.6e}": self._value(data, fit[0, 0], fit[:, 1], fit[:, 2:]) for fit in fits}

    def _value(self, data: Data, alpha: float, intercepts: Array, w: Array) -> float:
        scores = data.X @ w.T + intercepts
        if len(w) == 1:
            scores = np.column_stack([np.zeros(len(scores)), scores])
        losses = np.logaddexp.reduce(scores, axis=1) - scores[np.arange(len(scores)), data.y.astype(int)]
        penalty = self.l1_ratio * np.abs(w).sum() + (1 - self.l1_ratio) * (w**2).sum() / 2
        return float(losses.sum() + alpha * penalty)


def excess_over_best(own: ObjectiveByAlpha, others: Sequence[ObjectiveByAlpha]) -> float | None:
    """The largest share by which `own` exceeds the best value at the same alpha. None if it shares no alpha."""
    ratios = [value / other[alpha] for other in others for alpha, value in own.items() if alpha in other]
    return max(1, *ratios) - 1 if ratios else None
