"""Seeded data sets, cached as raw binary files that Python, C++ and R all read.

A data set's folder holds `shape` (int32), then either `X` (by columns) or the compressed columns `X_values`, `X_rows`
and `X_starts` (the last two int32), and `y`, `weights`, `lasso_alphas`, `ridge_alphas` and `folds` (int32).
Whatever is not int32 is a double.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.model_selection import StratifiedKFold

type Array = NDArray[Any]
type Matrix = Any  # A NumPy array or a SciPy sparse one.

ALPHAS = 100
FOLDS = 10
STRATIFIED_FOLDS = 5


@dataclass(frozen=True)
class Synthetic:
    """A linear signal plus noise. Neighbouring columns are correlated; all have unit variance unless sparse."""

    rows: int
    columns: int
    correlation: float = 0.5
    support: int = 20
    density: float = 1.0
    single_precision: bool = False
    smallest_lasso_ratio: float = 1e-3
    smallest_ridge_alpha: float = 1e-2
    csv_format: str | None = None  # If given, X is also written as X.csv.

    def draw(self, random: np.random.Generator) -> tuple[Matrix, Array]:
        X = self._features(random)
        signal = self._signal(X, random)
        y = signal + signal.std() / 3 * random.standard_normal(self.rows)
        y /= y.std()  # glmnet's ridge penalty equals everyone else's only at unit variance.
        if self.single_precision:
            return X.astype(np.float32).astype(float), y.astype(np.float32).astype(float)
        return X, y

    def _features(self, random: np.random.Generator) -> Matrix:
        return self._sparse_columns(random) if self.density < 1 else self._correlated_columns(random)

    def _signal(self, X: Matrix, random: np.random.Generator) -> Array:
        coefficients = np.zeros(self.columns)
        coefficients[random.choice(self.columns, self.support, replace=False)] = random.standard_normal(self.support)
        return np.asarray(X @ coefficients)

    def _correlated_columns(self, random: np.random.Generator) -> Matrix:
        columns = random.standard_normal((self.columns, self.rows))
        for j in range(1, self.columns):
            columns[j] = self.correlation * columns[j - 1] + np.sqrt(1 - self.correlation**2) * columns[j]
        return columns.T

    def _sparse_columns(self, random: np.random.Generator) -> Matrix:
        shape = (self.rows, self.columns)
        return sparse.random_array(
            shape, density=self.density, format="csc", rng=random, data_sampler=random.standard_normal
        )


@dataclass(frozen=True)
class Labelled(Synthetic):
    """Labels 0, 1, ... drawn from a multinomial logistic model, whose log odds have a deviation of about 2."""

    classes: int = 2
    lasso_alpha_count: int = ALPHAS

    def draw(self, random: np.random.Generator) -> tuple[Matrix, Array]:
        X = self._features(random)
        signals = np.column_stack([self._signal(X, random) for _ in range(self.classes)])
        utilities = np.sqrt(2) * signals / signals.std(axis=0) + random.gumbel(size=signals.shape)
        return X, utilities.argmax(axis=1).astype(float)

    def search_files(self, X: Matrix, y: Array) -> dict[str, Array]:
        """Alphas for a summed loss, and the unshuffled stratified folds, which foldwise makes alike."""
        folds = np.empty(len(y), np.int32)
        for fold, (_, test) in enumerate(StratifiedKFold(STRATIFIED_FOLDS).split(y, y)):
            folds[test] = fold
        indicators = y[:, None] == np.arange(self.classes)
        largest_lasso_alpha = np.abs(X.T @ (indicators - indicators.mean(axis=0))).max()
        return {
            "lasso_alphas": largest_lasso_alpha * np.geomspace(1, self.smallest_lasso_ratio, self.lasso_alpha_count),
            "ridge_alphas": np.geomspace(1e4, 1e-4, 10),  # LogisticRegressionCV's own.
            "folds": folds,
        }


@dataclass(frozen=True)
class Tabular(Synthetic):
    """`columns` numbers, and then a column of codes for each category, whose levels' frequencies fall as 1 / rank."""

    levels: tuple[int, ...] = ()
    curved: bool = False  # If so, the numbers act through sines.
    binary: bool = False

    def draw(self, random: np.random.Generator) -> tuple[Matrix, Array]:
        numbers = random.standard_normal((self.rows, self.columns))
        signal = (np.sin(2 * numbers) if self.curved else numbers) @ random.standard_normal(self.columns)
        codes = []
        for count in self.levels:
            shares = 1 / np.arange(1, count + 1)
            codes.append(random.choice(count, self.rows, p=shares / shares.sum()))
            signal += random.standard_normal(count)[codes[-1]] / 2
        y = signal + random.logistic(size=self.rows) * (2 if self.binary else 0.5)
        return np.column_stack([numbers, *codes]), (y > 0).astype(float) if self.binary else y


@dataclass(frozen=True)
class Cars:
    """Miles per gallon against horsepower, for the 35 cars of the polynomial degree example."""

    single_precision: bool = False
    smallest_lasso_ratio: float = 1e-3
    smallest_ridge_alpha: float = 1e-2

    def draw(self, _: np.random.Generator) -> tuple[Matrix, Array]:
        training = "201 215 344 48 323 369 67 54 345 378 279 265 142 239 102 129 151 372 118 315 155 141 184 108 304"
        validation = "244 159 285 123 157 359 109 63 302 223"
        table = np.genfromtxt(Path(__file__).parents[1] / "examples/data/auto_mpg.csv", delimiter=",", names=True)
        cars = table[[int(row) for row in f"{training} {validation}".split()]]
        return cars["horsepower"][:, None], cars["mpg"]


type Recipe = Synthetic | Cars


@dataclass(frozen=True)
class Data:
    folder: Path
    X: Matrix
    y: Array
    weights: Array
    lasso_alphas: Array
    ridge_alphas: Array
    folds: Array


def cached_folder(recipe: Recipe, cache: Path) -> Path:
    """Writes the data set unless it is there. Changing the recipe or this file gives a new folder."""
    folder = cache / hashlib.sha256(repr(recipe).encode() + Path(__file__).read_bytes()).hexdigest()[:12]
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        unfinished.mkdir(parents=True, exist_ok=True)
        files = _generate(recipe)
        for name, values in files.items():
            values.tofile(unfinished / name)
        if isinstance(recipe, Synthetic) and recipe.csv_format:
            header = ",".join(f"x{j}" for j in range(recipe.columns))
            X = files["X"].reshape(files["shape"], order="F")
            np.savetxt(unfinished / "X.csv", X, recipe.csv_format, ",", header=header, comments="")
        unfinished.rename(folder)
    return folder


def load(recipe: Recipe, folder: Path) -> Data:
    def read(name: str, scalar: type = float) -> Array:
        return np.fromfile(folder / name, scalar)

    shape = tuple(read("shape", np.int32))
    if (folder / "X").exists():
        X = read("X").reshape(shape, order="F")
    else:
        X = sparse.csc_array((read("X_values"), read("X_rows", np.int32), read("X_starts", np.int32)), shape)
    scalar = np.float32 if recipe.single_precision else np.float64
    return Data(
        folder,
        X.astype(scalar, copy=False),
        read("y").astype(scalar),
        read("weights"),
        read("lasso_alphas"),
        read("ridge_alphas"),
        read("folds", np.int32),
    )


def _generate(recipe: Recipe) -> dict[str, Array]:
    random = np.random.default_rng(0)
    X, y = recipe.draw(random)
    rows = len(y)
    numbers = X[:, : recipe.columns] if isinstance(recipe, Tabular) else X
    largest_lasso_alpha = np.abs(numbers.T @ (y - y.mean())).max() / rows
    files = {
        "shape": np.array(X.shape, np.int32),
        "y": y,
        "weights": random.uniform(0.5, 1.5, rows),
        "lasso_alphas": largest_lasso_alpha * np.geomspace(1, recipe.smallest_lasso_ratio, ALPHAS),
        "ridge_alphas": np.geomspace(1e6, recipe.smallest_ridge_alpha, ALPHAS),
        "folds": (random.permutation(rows) % FOLDS).astype(np.int32),
    }
    if isinstance(recipe, Labelled):
        files |= recipe.search_files(X, y)
    if sparse.issparse(X):
        return files | {"X_values": X.data, "X_rows": X.indices.astype(np.int32), "X_starts": X.indptr.astype(np.int32)}
    return files | {"X": X.ravel(order="F")}
