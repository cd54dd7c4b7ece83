"""The twins of programs/workflow.cpp and tables.cpp, in scikit-learn, scikit-learn-intelex and pandas."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn import cluster, ensemble, feature_selection, linear_model, model_selection
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer
from sklearnex import cluster as intelex_cluster

from contenders import InPython
from datasets import Data
from peers.scikit import FIVE_FOLDS, NAME

SQUARED_ERROR = "neg_mean_squared_error"


def _with_jobs(call: Callable[[Data, int], Any]) -> tuple[InPython, ...]:
    def peer(jobs: int) -> InPython:
        return InPython(f"{NAME}, n_jobs={jobs}", lambda data: call(data, jobs), orders="C")

    return peer(1), peer(-1)


def _learning_curve(data: Data, jobs: int) -> Any:
    sizes = np.linspace(0.1, 1, 10)
    return model_selection.learning_curve(
        linear_model.Ridge(), data.X, data.y, train_sizes=sizes, cv=FIVE_FOLDS, scoring=SQUARED_ERROR, n_jobs=jobs
    )


def _validation_curve(data: Data, jobs: int) -> Any:
    axis = {"param_name": "alpha", "param_range": np.geomspace(1, 1e6, 10)}
    return model_selection.validation_curve(
        linear_model.Ridge(), data.X, data.y, **axis, cv=FIVE_FOLDS, scoring=SQUARED_ERROR, n_jobs=jobs
    )


def _nested_search(data: Data, jobs: int) -> Any:
    tuned = linear_model.LassoCV(alphas=data.lasso_alphas, cv=FIVE_FOLDS)
    return model_selection.cross_val_score(tuned, data.X, data.y, cv=FIVE_FOLDS, scoring=SQUARED_ERROR, n_jobs=jobs)


def _forward_selection(data: Data, jobs: int) -> Any:
    return feature_selection.SequentialFeatureSelector(
        linear_model.LinearRegression(), n_features_to_select=10, cv=FIVE_FOLDS, scoring=SQUARED_ERROR, n_jobs=jobs
    ).fit(data.X, data.y)


def _spline_search(data: Data, jobs: int) -> Any:
    splines = make_pipeline(SimpleImputer(), SplineTransformer(10, knots="quantile", extrapolation="linear"))
    columns = make_column_transformer((splines, list(range(8))), (OneHotEncoder(handle_unknown="ignore"), [8]))
    grid = {"ridge__alpha": np.geomspace(100, 1e-3, 20)}
    return model_selection.GridSearchCV(
        make_pipeline(columns, linear_model.Ridge()), grid, cv=FIVE_FOLDS, scoring=SQUARED_ERROR, n_jobs=jobs
    ).fit(data.X, data.y)


def _bagging(data: Data, jobs: int) -> Any:
    return ensemble.BaggingRegressor(linear_model.Ridge(), 20, oob_score=True, n_jobs=jobs).fit(data.X, data.y)


def _k_means(name: str, library: Any, algorithm: str) -> InPython:
    def fit(data: Data) -> Any:
        return library.KMeans(32, init=data.X[:32], n_init=1, max_iter=50, tol=0, algorithm=algorithm).fit(data.X)

    return InPython(name, fit, orders="C")


LEARNING_CURVE = _with_jobs(_learning_curve)
VALIDATION_CURVE = _with_jobs(_validation_curve)
NESTED_SEARCH = _with_jobs(_nested_search)
FORWARD_SELECTION = _with_jobs(_forward_selection)
SPLINE_SEARCH = _with_jobs(_spline_search)
BAGGING = _with_jobs(_bagging)
K_MEANS = (
    _k_means(NAME, cluster, "lloyd"),
    _k_means(f"{NAME} elkan", cluster, "elkan"),
    _k_means("intelex", intelex_cluster, "lloyd"),
)
READ_CSV = InPython("pandas", lambda data: pd.read_csv(data.folder / "X.csv").to_numpy(), orders="F")
