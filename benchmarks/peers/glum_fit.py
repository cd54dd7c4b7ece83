"""Prints the milliseconds of glum's fastest ridge fit to a table: glum_fit.py FAMILY DATA_FOLDER IGNORED BATCHES."""

import sys
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
from glum import GeneralizedLinearRegressor


def main(family: str, folder: Path, batches: int) -> None:
    X = np.fromfile(folder / "X").reshape(np.fromfile(folder / "shape", np.int32), order="F")
    y = np.fromfile(folder / "y")
    table = pd.DataFrame({f"x{j}": pd.Categorical(x) if (x == x.round()).all() else x for j, x in enumerate(X.T)})
    model = GeneralizedLinearRegressor(family=family, alpha=1 / len(y), l1_ratio=0)
    print(1e3 * min(timeit.repeat(lambda: model.fit(table, y), number=1, repeat=batches)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[4]))
