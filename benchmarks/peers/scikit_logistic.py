"""The logistic regressions of scikit-learn. That of scikit-learn-intelex fails to run on scikit-learn 1.9.1.

The default tolerance stops far from the optimum, so it is tightened. liblinear also penalises the intercept, which
costs it little here because the classes are about equally frequent.
"""

from typing import Any

import numpy as np
from sklearn import linear_model, model_selection

from contenders import InPython
from datasets import Array, Data

CONVERGED = {"tol": 1e-6, "max_iter": 10_000}


def _solutions(model: Any, inverse_alpha: float) -> Array:
    return np.column_stack([np.full(len(model.coef_), 1 / inverse_alpha), model.intercept_, model.coef_])


def _fit(name: str, *, l1: bool = False, **settings: Any) -> InPython:
    def fit(data: Data) -> Any:
        alpha = data.lasso_alphas[len(data.lasso_alphas) // 2] if l1 else 1
        model = linear_model.LogisticRegression(C=1 / alpha, l1_ratio=float(l1), **CONVERGED, **settings)
        return model.fit(data.X, data.y)

    return InPython(name, fit, lambda model: _solutions(model, model.C), orders="C")


def _search(solver: str, jobs: int = 1) -> InPython:
    def search(data: Data) -> Any:
        return linear_model.LogisticRegressionCV(
            Cs=1 / data.ridge_alphas,
            l1_ratios=[0],
            cv=model_selection.PredefinedSplit(data.folds),
            scoring="neg_log_loss",
            solver=solver,
            n_jobs=jobs,
            use_legacy_attributes=False,
            **CONVERGED,
        ).fit(data.X, data.y)

    name = f"LogisticRegressionCV {solver}, n_jobs={jobs}"
    return InPython(name, search, lambda model: _solutions(model, model.C_), orders="C")


_LBFGS = _fit("scikit-learn lbfgs")
_LIBLINEAR = _fit("liblinear", solver="liblinear")

TALL_FIT = (_fit("scikit-learn newton-cholesky", solver="newton-cholesky"), _LBFGS, _LIBLINEAR)
MULTINOMIAL_FIT = (_LBFGS,)
WIDE_FIT = (
    _LBFGS,
    _fit("scikit-learn newton-cg", solver="newton-cg"),
    _LIBLINEAR,
    _fit("liblinear, dual", solver="liblinear", dual=True, random_state=0),
)
L1_FIT = (_fit("liblinear", l1=True, solver="liblinear", random_state=0),)
TALL_SEARCH = (_search("newton-cholesky"), _search("lbfgs"), _search("lbfgs", jobs=-1))
TINY_SEARCH = (_search("newton-cholesky"), _search("liblinear"))
