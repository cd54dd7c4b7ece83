"""Times foldwise beside its peers on the same data, and prints a Markdown table. Start it with benchmarks/run.

Every single timing goes to standard error. A missed target is only reported; a job that fails sets the exit status,
and a build that fails ends the run. A gap is a relative duality gap, or for logistic regression the share by which an
objective exceeds the lowest that any contender reached.
"""

import argparse
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from subprocess import CalledProcessError

import datasets
from contenders import Contender
from duality_gap import Objective
from jobs import JOBS, Cost, Job, Speedup
from logistic_objective import LogisticObjective, ObjectiveByAlpha, excess_over_best

COLUMNS = ("Job", "foldwise ms", "Fastest peer", "Peer ms", "Ratio", "Target", "Met", "Gap", "Peer's gap", "Heap / X")


@dataclass(frozen=True)
class Outcome:
    name: str
    milliseconds: float
    heap_share: float | None
    gap: float | None = None
    objectives: ObjectiveByAlpha | None = None


@lru_cache(maxsize=2)
def load(recipe: datasets.Recipe, build: Path) -> datasets.Data:
    return datasets.load(recipe, datasets.cached_folder(recipe, build / "data"))


def bytes_of(X: datasets.Matrix) -> int:
    return int(X.data.nbytes + X.indices.nbytes + X.indptr.nbytes if hasattr(X, "indptr") else X.nbytes)


@cache
def measure(
    contender: Contender, recipe: datasets.Recipe, objective: Objective | LogisticObjective | None, build: Path
) -> Outcome:
    data = load(recipe, build)
    result = contender.measure(data, build)
    print(f"    {contender.name}: {number(result.milliseconds)} ms", file=sys.stderr)
    solutions, heap = result.solutions, result.peak_heap_bytes
    heap_share = None if heap is None else heap / bytes_of(data.X)
    outcome = Outcome(contender.name, result.milliseconds, heap_share)
    if objective is None or solutions is None:
        return outcome
    if isinstance(objective, LogisticObjective):
        return replace(outcome, objectives=objective.values(data, solutions))
    return replace(outcome, gap=objective.worst_relative_gap(data, solutions))


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def gap_cell(outcome: Outcome, rivals: Iterable[Outcome]) -> str:
    others = [rival.objectives for rival in rivals if rival.objectives]
    if outcome.objectives and others:
        excess = excess_over_best(outcome.objectives, others)
        return "another alpha" if excess is None else f"{excess:.0e}"
    return "" if outcome.gap is None else f"{outcome.gap:.0e}"


def heap_cell(outcome: Outcome, limit: float | None) -> str:
    if outcome.heap_share is None or limit is None:
        return ""
    return f"{outcome.heap_share:.1%} ({'within' if outcome.heap_share <= limit else '**over**'} {limit:.0%})"


def target_cells(target: Speedup | Cost, speedup: float) -> dict[str, str]:
    if isinstance(target, Speedup):
        ratio, met = f"{number(speedup)}x as fast", speedup >= target.factor
        return {"Ratio": ratio, "Target": f"≥ {number(target.factor)}x", "Met": "yes" if met else "**no**"}
    ratio = f"{number(1 / speedup)}x the time"
    if target.factor is None:
        return {"Ratio": ratio}
    met = 1 / speedup <= target.factor
    return {"Ratio": ratio, "Target": f"≤ {number(target.factor)}x", "Met": "yes" if met else "**no**"}


def run_job(job: Job, build: Path, *, foldwise_only: bool) -> dict[str, str]:
    ours = measure(job.foldwise, job.data, job.objective, build)
    peers = [peer for peer in job.peers if not foldwise_only or peer.name.startswith("foldwise")]
    outcomes = [measure(peer, job.peer_data or job.data, job.objective, build) for peer in peers]
    cells = {
        "foldwise ms": number(ours.milliseconds),
        "Gap": gap_cell(ours, outcomes),
        "Heap / X": heap_cell(ours, job.heap_limit),
    }
    if not outcomes:
        return cells
    fastest, *slower = sorted(outcomes, key=lambda outcome: outcome.milliseconds)
    cells |= {
        "Fastest peer": fastest.name,
        "Peer ms": number(fastest.milliseconds),
        "Peer's gap": gap_cell(fastest, [ours, *slower]),
    }
    return cells | target_cells(job.target, fastest.milliseconds / ours.milliseconds)


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for job titles, in any case")
    parser.add_argument("--foldwise-only", action="store_true", help="leave out the other libraries")
    parser.add_argument("--build", type=Path, required=True, help="the CMake build folder, which also caches the data")
    arguments = parser.parse_args()
    jobs = [job for job in JOBS if re.search(arguments.filter, job.title, re.IGNORECASE)]
    if not jobs:
        parser.error("no job matches; the jobs are:\n" + "\n".join(job.title for job in JOBS))

    print_row(COLUMNS)
    print_row("---" for _ in COLUMNS)
    status = 0
    for job in jobs:
        print(job.title, file=sys.stderr)
        try:
            cells = run_job(job, arguments.build, foldwise_only=arguments.foldwise_only)
        except CalledProcessError as error:
            print(f"    {error}", file=sys.stderr)
            cells, status = {"Met": "**failed**"}, 1
        print_row([job.title, *(cells.get(column, "") for column in COLUMNS[1:])])
    return status


if __name__ == "__main__":
    sys.exit(main())
