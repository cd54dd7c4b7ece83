"""What an expert would write in NumPy instead of calling a library."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import ThreadpoolController

from contenders import InPython
from datasets import FOLDS, Array, Data

_THREAD_POOLS = ThreadpoolController()


def ridge_search(data: Data) -> Array:
    """Ridge cross-validation from per-fold moments, a fold per thread. Returns the refitted coefficients.

    It takes every shortcut: no input checks, uncentred sums, and training moments by subtraction from the total.
    """

    def fold_moments(fold: int) -> Array:
        rows = np.flatnonzero(data.folds == fold)
        X = data.X.take(rows, axis=0)
        border = np.column_stack([data.y[rows], np.ones(len(rows))])
        cross = border.T @ X
        return np.block([[X.T @ X, cross.T], [cross, border.T @ border]])

    def held_out_errors(held_out: Array) -> Array:
        residual_maps = _residual_maps(total - held_out, data.ridge_alphas)
        return np.asarray((residual_maps * (held_out @ residual_maps)).sum(axis=0) / held_out[-1, -1])

    with _THREAD_POOLS.limit(limits=1), ThreadPoolExecutor(os.cpu_count()) as pool:
        moments = list(pool.map(fold_moments, range(FOLDS)))
        total = np.sum(moments, axis=0)
        best = np.mean(list(pool.map(held_out_errors, moments)), axis=0).argmin()
        return _residual_maps(total, data.ridge_alphas[[best]])[:-2, 0]


def _residual_maps(moments: Array, alphas: Array) -> Array:
    """From the cross-products of [X y 1], a column (w, -1, intercept) per alpha."""
    means = moments[-1, :-1] / moments[-1, -1]
    centred = moments[:-1, :-1] - np.outer(moments[-1, :-1], means)
    values, vectors = np.linalg.eigh(centred[:-1, :-1])
    w = vectors @ ((vectors.T @ centred[:-1, -1])[:, None] / (values[:, None] + alphas))
    return np.vstack([w, -np.ones(len(alphas)), means[-1] - means[:-1] @ w])


RIDGE_SEARCH = InPython("NumPy fold moments", ridge_search, orders="C")
SYRK = InPython("OpenBLAS syrk", lambda data: data.X.T @ data.X)  # NumPy sees the symmetry and calls syrk.
