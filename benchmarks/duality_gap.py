"""How close a Lasso or elastic net solution is to optimal, judged without the solver that produced it."""

from dataclasses import dataclass

import numpy as np

from datasets import Array, Data


@dataclass(frozen=True)
class Objective:
    """RSS / 2n + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2), with w in standard deviations if `scaled`."""

    l1_ratio: float = 1.0
    scaled: bool = False
    weighted: bool = False

    def worst_relative_gap(self, data: Data, solutions: Array) -> float:
        """The largest duality gap over the rows of `solutions`, as a share of the intercept-only objective.

        A row is an alpha followed by its coefficients in the units of X. The intercept is taken as optimal.
        """
        X = data.X.astype(float, copy=False)
        solutions = solutions.reshape(-1, 1 + X.shape[1])
        share = data.weights / data.weights.sum() if self.weighted else np.full(len(data.y), 1 / len(data.y))
        scale = np.sqrt(share @ (X - share @ X) ** 2) if self.scaled else 1.0
        y = data.y - share @ data.y
        l1 = solutions[:, 0] * self.l1_ratio
        l2 = solutions[:, 0] - l1
        w = solutions[:, 1:] * scale

        residuals = y - solutions[:, 1:] @ X.T
        residuals -= (residuals @ share)[:, None]
        smooth = (residuals**2 @ share + l2 * (w**2).sum(axis=1)) / 2
        primal = smooth + l1 * np.abs(w).sum(axis=1)

        # The elastic net is a Lasso on augmented rows, whose residual is shrunk until it is dual feasible.
        correlations = (residuals * share) @ X / scale - l2[:, None] * w
        shrink = l1 / np.maximum(l1, np.abs(correlations).max(axis=1))
        dual = shrink * (residuals @ (share * y)) - shrink**2 * smooth
        return float((primal - dual).max() / (share @ y**2 / 2))
