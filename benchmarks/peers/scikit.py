"""scikit-learn and scikit-learn-intelex, at their default tolerances and with their input checks."""

from functools import cache
from typing import Any, Self

import numpy as np
from sklearn import linear_model, model_selection
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearnex import linear_model as intelex

from contenders import InPython
from datasets import Array, Data

NAME = "scikit-learn"
LEAKY_NAME = "scikit-learn, scaled once"  # Far faster than a scaler per fold, but it sees the held-out rows.
FIVE_FOLDS = model_selection.KFold(5, shuffle=True, random_state=0)


class MarginalRegression(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The twin of the user's estimator in programs/generic.cpp."""

    def __init__(self, shrinkage: float = 1.0) -> None:
        self.shrinkage = shrinkage

    def fit(self, X: Array, y: Array) -> Self:
        self.coef_ = self.shrinkage * (y @ X) / np.einsum("ij,ij->j", X, X)
        return self

    def predict(self, X: Array) -> Any:
        return X @ self.coef_


def lasso_search(*, l1_ratio: float = 1.0, cv: Any = None, weighted: bool = False, jobs: int = 1) -> InPython:
    def search(data: Data) -> Any:
        return _net_search(data, l1_ratio, cv, jobs).fit(data.X, data.y, data.weights if weighted else None)

    return InPython(f"{NAME}, n_jobs={jobs}", search, lambda model: np.r_[model.alpha_, model.coef_][None])


def lasso_path(*, l1_ratio: float = 1.0, **settings: Any) -> InPython:
    def path(data: Data) -> Any:
        X, y = data.X - data.X.mean(axis=0), data.y - data.y.mean()
        alphas = data.lasso_alphas / l1_ratio
        return linear_model.enet_path(X, y, l1_ratio=l1_ratio, alphas=alphas, copy_X=False, **settings)

    return InPython(NAME, path, lambda result: np.column_stack([result[0], result[1].T]), orders="F")


def _net_search(data: Data, l1_ratio: float = 1.0, cv: Any = None, jobs: int = 1) -> Any:
    cv = cv or model_selection.PredefinedSplit(data.folds)
    return linear_model.ElasticNetCV(l1_ratio=l1_ratio, alphas=data.lasso_alphas / l1_ratio, cv=cv, n_jobs=jobs)


def _lasso_fit(name: str, library: Any, **settings: Any) -> InPython:
    def fit(data: Data) -> Any:
        return library.Lasso(data.lasso_alphas[len(data.lasso_alphas) // 2], **settings).fit(data.X, data.y)

    return InPython(name, fit, lambda model: np.r_[model.alpha, model.coef_][None])


def _fits(estimator: str, *, weighted: bool = False) -> tuple[InPython, ...]:
    def peer(name: str, make: Any) -> InPython:
        return InPython(name, lambda data: make().fit(data.X, data.y, data.weights if weighted else None))

    return peer(NAME, getattr(linear_model, estimator)), peer("intelex", getattr(intelex, estimator))


def _grid_search(estimator: Any, grid: dict[str, Any], cv: Any) -> tuple[InPython, ...]:
    def peer(jobs: int) -> InPython:
        search = model_selection.GridSearchCV(estimator, grid, cv=cv, scoring="neg_mean_squared_error", n_jobs=jobs)
        return InPython(f"{NAME}, n_jobs={jobs}", lambda data: search.fit(data.X, data.y), orders="C")

    return peer(1), peer(-1)


@cache
def _any_model(columns: int) -> Any:
    return linear_model.Ridge().fit(np.eye(columns), np.arange(columns))


def _ridge_leave_one_out(data: Data) -> Any:
    return linear_model.RidgeCV(data.ridge_alphas)


OLS_FIT = _fits("LinearRegression")
RIDGE_FIT = _fits("Ridge")
TIGHT_RIDGE_FIT = InPython(f"{NAME}, tol=1e-12", lambda data: linear_model.Ridge(tol=1e-12).fit(data.X, data.y))
WEIGHTED_RIDGE_FIT = _fits("Ridge", weighted=True)
LASSO_FIT = (_lasso_fit(NAME, linear_model, precompute=True), _lasso_fit("intelex", intelex))
PREDICT = InPython(NAME, lambda data: _any_model(data.X.shape[1]).predict(data.X))
SCALE = InPython(NAME, lambda data: StandardScaler().fit_transform(data.X))
EXPAND = InPython(NAME, lambda data: PolynomialFeatures(4, include_bias=False).fit_transform(data.X))
RIDGE_LEAVE_ONE_OUT = InPython(NAME, lambda data: _ridge_leave_one_out(data).fit(data.X, data.y))
SCALED_RIDGE_LEAVE_ONE_OUT = InPython(
    LEAKY_NAME, lambda data: make_pipeline(StandardScaler(), _ridge_leave_one_out(data)).fit(data.X, data.y)
)
SCALED_LASSO_SEARCH = InPython(
    LEAKY_NAME,
    lambda data: make_pipeline(StandardScaler(), _net_search(data, jobs=-1)).fit(data.X, data.y),
    lambda steps: np.r_[steps[1].alpha_, steps[1].coef_ / steps[0].scale_][None],
)
RIDGE_OUT_OF_FOLD = InPython(
    "intelex",
    lambda data: model_selection.cross_val_predict(
        intelex.Ridge(), data.X, data.y, cv=model_selection.PredefinedSplit(data.folds)
    ),
)
POLYNOMIAL_SEARCH = _grid_search(
    make_pipeline(PolynomialFeatures(include_bias=False), StandardScaler(), linear_model.Ridge()),
    {"polynomialfeatures__degree": range(1, 5), "ridge__alpha": np.geomspace(1e-3, 1e3, 20)},
    FIVE_FOLDS,
)
DEGREE_SEARCH = _grid_search(
    make_pipeline(PolynomialFeatures(), linear_model.LinearRegression()),
    {"polynomialfeatures__degree": range(7)},
    model_selection.LeaveOneOut(),
)
CUSTOM_SEARCH = _grid_search(MarginalRegression(), {"shrinkage": np.geomspace(0.1, 1, 10)}, FIVE_FOLDS)
