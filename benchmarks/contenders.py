"""The ways to time a contender: a Python call, a Google Benchmark program, glmnet in R, or a compilation.

All report one statistic: wall-clock time per call, in the fastest of BATCHES batches that each last BATCH_SECONDS or
more. A peer gets no further batch once it has used PATIENCE_SECONDS, so a slow one runs once.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from datasets import Array, Data

BATCHES = 7
BATCH_SECONDS = 0.02
PATIENCE_SECONDS = 1.5


@dataclass(frozen=True)
class Measurement:
    milliseconds: float
    solutions: Array | None = None  # Fit after fit, laid out as the job's objective says.
    peak_heap_bytes: float | None = None


class Contender(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, data: Data, build: Path) -> Measurement: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True)
class InPython:
    """Gets the faster of the memory orders listed; a slow call tries only the first."""

    name: str
    call: Callable[[Data], Any]
    solutions: Callable[[Any], Array] | None = None
    orders: str = "CF"

    def measure(self, data: Data, build: Path) -> Measurement:
        timings = []
        for order in self.orders:
            timings.append(self._time(data if sparse.issparse(data.X) else _in_order(data, order)))
            if timings[-1][0] > PATIENCE_SECONDS:
                break
        seconds, result = min(timings, key=lambda timing: timing[0])
        return Measurement(1e3 * seconds, self.solutions(result) if self.solutions else None)

    def _time(self, data: Data) -> tuple[float, Any]:
        return _fastest_batch(lambda: self.call(data))


@dataclass(frozen=True)
class Program:
    """One task of a Google Benchmark program, which is built on first use."""

    target: str
    task: str
    variant: str = "default"
    name: str = "foldwise"
    kernel: str = ""

    def measure(self, data: Data, build: Path) -> Measurement:
        _build(build, self.target)
        command = ["env", f"FOLDWISE_KERNEL={self.kernel}", build / "benchmarks" / self.target, self.task, self.variant]
        flags = [f"--benchmark_repetitions={BATCHES}", f"--benchmark_min_time={BATCH_SECONDS}"]
        output, solutions = _run(command, data, [*flags, "--benchmark_format=json"])
        batches = [run for run in json.loads(output)["benchmarks"] if run["run_type"] == "iteration"]
        return Measurement(min(run["real_time"] for run in batches), solutions, batches[0].get("peak_heap_bytes"))


@dataclass(frozen=True)
class Glmnet:
    """One task of peers/glmnet.R."""

    task: str
    name: str = "cv.glmnet"
    environment: tuple[str, ...] = ()

    def measure(self, data: Data, build: Path) -> Measurement:
        command = [
            "env",
            *self.environment,
            Path(sys.prefix) / "bin/Rscript",
            Path(__file__).parent / "peers/glmnet.R",
            self.task,
        ]
        output, solutions = _run(command, data, [str(BATCHES), str(BATCH_SECONDS), str(PATIENCE_SECONDS)])
        return Measurement(float(output), solutions)


@dataclass(frozen=True)
class Glum:
    """A fit by peers/glum_fit.py, in the environment that FOLDWISE_GLUM names."""

    family: str
    name: str = "glum"

    def measure(self, data: Data, build: Path) -> Measurement:
        python = Path(os.environ["FOLDWISE_GLUM"]) / "bin/python"
        output, _ = _run([python, Path(__file__).parent / "peers/glum_fit.py", self.family], data, [str(BATCHES)])
        return Measurement(float(output))


@dataclass(frozen=True)
class Compilation:
    """Compiles a file of compile_time/ with the command that CMake would use."""

    source: str
    name: str = "foldwise"
    flags: str = ""

    def measure(self, data: Data, build: Path) -> Measurement:
        entries = json.loads((build / "compile_commands.json").read_text())
        entry = next(entry for entry in entries if entry["file"].endswith(f"compile_time/{self.source}"))
        seconds, _ = _fastest_batch(
            lambda: subprocess.run(f"{entry['command']} {self.flags}", shell=True, cwd=entry["directory"], check=True)
        )
        return Measurement(1e3 * seconds)


def _in_order(data: Data, order: Any) -> Data:
    return replace(data, X=np.asarray(data.X, order=order))


def _fastest_batch(call: Callable[[], Any]) -> tuple[float, Any]:
    """Returns the seconds per call, and a result."""
    deadline = time.perf_counter() + PATIENCE_SECONDS
    fastest = float("inf")
    for _ in range(BATCHES):
        start, calls, elapsed = time.perf_counter(), 0, 0.0
        while elapsed < BATCH_SECONDS:
            result = call()
            calls, elapsed = calls + 1, time.perf_counter() - start
        fastest = min(fastest, elapsed / calls)
        if time.perf_counter() > deadline:
            break
    return fastest, result


@cache
def _build(build: Path, target: str) -> None:
    """A failure ends the whole run, since every later job would only repeat it."""
    if subprocess.run(["cmake", "--build", build, "--target", target], stdout=sys.stderr, check=False).returncode != 0:
        sys.exit(f"cannot build {target}")


def _run(command: list[Any], data: Data, flags: list[str]) -> tuple[str, Array | None]:
    """Runs `command DATA_FOLDER SOLUTIONS_FILE flags`, and returns what it printed and the solutions it wrote."""
    time.sleep(0.2)  # OpenBLAS's idle threads spin for a while, and would take a core from the child.
    with NamedTemporaryFile() as file:
        output = subprocess.check_output([*command, data.folder, file.name, *flags], text=True)
        values = np.fromfile(file.name)
    return output, values if values.size else None
