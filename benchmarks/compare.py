"""Times foldwise beside its peers on the same data, and prints a Markdown table. Start it with benchmarks/run.

Every single timing goes to standard error. A missed target is only reported; a job that fails sets the exit status.
"""

import argparse
import re
import sys
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from subprocess import CalledProcessError

import datasets
from contenders import Contender
from duality_gap import Objective
from jobs import JOBS, Cost, Job, Speedup

COLUMNS = ("Job", "foldwise ms", "Fastest peer", "Peer ms", "Ratio", "Target", "Met", "Gap", "Peer's gap", "Heap / X")


@dataclass(frozen=True)
class Outcome:
    name: str
    milliseconds: float
    gap: float | None
    heap_share: float | None


@lru_cache(maxsize=2)
def load(recipe: datasets.Recipe, build: Path) -> datasets.Data:
    return datasets.load(recipe, datasets.cached_folder(recipe, build / "data"))


@cache
def measure(contender: Contender, recipe: datasets.Recipe, objective: Objective | None, build: Path) -> Outcome:
    data = load(recipe, build)
    result = contender.measure(data, build)
    print(f"    {contender.name}: {number(result.milliseconds)} ms", file=sys.stderr)
    solutions, heap = result.solutions, result.peak_heap_bytes
    gap = None if objective is None or solutions is None else objective.worst_relative_gap(data, solutions)
    heap_share = None if heap is None else heap / (data.X.size * data.X.dtype.itemsize)
    return Outcome(contender.name, result.milliseconds, gap, heap_share)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def gap_cell(outcome: Outcome) -> str:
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
    cells = {
        "foldwise ms": number(ours.milliseconds),
        "Gap": gap_cell(ours),
        "Heap / X": heap_cell(ours, job.heap_limit),
    }
    peers = [peer for peer in job.peers if not foldwise_only or peer.name.startswith("foldwise")]
    if not peers:
        return cells
    outcomes = [measure(peer, job.peer_data or job.data, job.objective, build) for peer in peers]
    fastest = min(outcomes, key=lambda outcome: outcome.milliseconds)
    cells |= {"Fastest peer": fastest.name, "Peer ms": number(fastest.milliseconds), "Peer's gap": gap_cell(fastest)}
    return cells | target_cells(job.target, fastest.milliseconds / ours.milliseconds)


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for job titles, in any case")
    parser.add_argument("--foldwise-only", action="store_true", help="leave out the other libraries")
    parser.add_argument("--build", type=Path, required=True, help="the CMake build folder, which also caches the data")
    arguments = parser.parse_args()
    jobs = [job for job in JOBS if re.search(arguments.filter, job.title, re.IGNORECASE)]
    if not jobs:
        parser.error("no job matches; the jobs are:\n" + "\n".join(job.title for job in JOBS))

    rows = [list(COLUMNS), ["---"] * len(COLUMNS)]
    status = 0
    for job in jobs:
        print(job.title, file=sys.stderr)
        try:
            cells = run_job(job, arguments.build, foldwise_only=arguments.foldwise_only)
        except CalledProcessError as error:
            print(f"    {error}", file=sys.stderr)
            cells, status = {"Met": "**failed**"}, 1
        rows.append([job.title, *(cells.get(column, "") for column in COLUMNS[1:])])
    for row in rows:
        print("|", " | ".join(row), "|")
    return status


if __name__ == "__main__":
    sys.exit(main())
