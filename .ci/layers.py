"""Checks the structure of include/foldwise that the compiler does not: see docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent / "include" / "foldwise"

# A file may include from its own row and from the rows above it.
LAYERS = [
    "core detail/base",
    "detail/kernels",
    "detail/algebra",
    "extending detail/data",
    "detail/solvers/common",
    "detail/solvers/ridge detail/solvers/kmeans",
    "detail/solvers/lasso",
    "detail/solvers/glm",
    "detail/solvers/descent detail/solvers/ball",
    "linear preprocessing detail/features detail/fitting",
    "selection detail/search",
    "additive diagnostics ensemble detail/additive detail/curves detail/ensemble detail/inference detail/subsets",
    "distributed detail/streaming",
    "io detail/csv detail/files detail/json detail/svg",
    ". detail/compiled",
]
LAYER_OF = {Path(folder): row for row, folders in enumerate(LAYERS) for folder in folders.split()}

# Each pattern, why it is not allowed, and the one file that may have it.
FORBIDDEN = [
    (r"std::is(nan|inf|finite)\(", "another file's -ffast-math can replace it; use is_nan and its kin", ""),
    (r"\boverride;", "g++ compiles a class into every file unless its virtual functions are defined inside it", ""),
    (r"(?m)^[^/\n]*\b(slots|signals|emit)\b", "Qt defines that as a macro", ""),
    (r"\bthread_local\b", "state is passed explicitly", "parallel_for.ipp"),
]


def faults() -> Iterator[str]:
    texts = {path.relative_to(ROOT): path.read_text() for path in sorted(ROOT.rglob("*.[hic]pp"))}
    includes = {file: set(map(Path, re.findall("#include <foldwise/(.*)>", text))) for file, text in texts.items()}
    for file, text in texts.items():
        if file.parent not in LAYER_OF:
            yield f"{file} is in a folder that has no layer"
            return
        for other in includes[file]:
            if LAYER_OF.get(other.parent, 0) > LAYER_OF[file.parent]:
                yield f"{file} includes {other}, from a later layer"
        for pattern, reason, exception in FORBIDDEN:
            if (found := re.search(pattern, text)) and file.name != exception:
                yield f"{file} has {found[0]}, but {reason}"

    # A header ends by including its definitions, so the two count as one file, which must be in no cycle.
    graph = {file: set(others) for file, others in includes.items() if file.suffix == ".hpp"}
    for file in texts:
        if file.suffix != ".ipp" or file.parent == Path():
            continue
        users = sorted((user for user in texts if file in includes[user]), key=lambda user: user.suffix)
        if [user.suffix for user in users] != [".cpp", ".hpp"]:
            yield f"{file} must be included by one header and by one file of detail/compiled"
        else:
            graph[users[1]] |= includes[file] - {users[1]}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "these include one another: " + ", ".join(map(str, error.args[1]))


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
