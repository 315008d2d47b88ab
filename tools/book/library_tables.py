"""The library against its peers: the records in docs/records/library, and the tables made of them.

A record is one GPU's, and maps each function to its latest run. A run lists its contests, each of
one shape on one kind of data.
"""

import json
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import records
from facts import digits
from markdown_table import table
from tables import STALE

OURS = "casebook"
FOLDER = "library"
# The source of a shape that was drawn at random.
SEEDED = "a seeded shape"
# The peers' libraries besides CUDA's, with the fact of the machine that gives each one's version.
LIBRARIES = {
    "PyTorch": "pytorch",
    "torch.compile": "pytorch",
    "Triton": "triton",
    "JAX": "jax",
    "CuPy": "cupy",
}
# A peer is less exact only if its error is past both of these.
LESS_EXACT_FACTOR = 10
LESS_EXACT_ERROR = 1e-5
# A seeded shape is listed if a peer is so much faster.
LISTED_LEAD = 1.05
NOT_RECORDED = "*This needs a [recorded run](comparison.md#record-it).*"


def save(measured: dict[str, Any], folder: Path) -> Path:
    """Merges the runs into their GPU's file in `folder`, which starts as the published one."""
    gpu = records.gpu_of(next(iter(measured.values())))
    name = Path(FOLDER, records.file_name("times", gpu))
    runs = {**(records.read_latest(name, folder) or {}), **measured}
    # A line a function, so that a diff shows which were recorded again.
    lines = ",\n".join(json.dumps({function: run})[1:-1] for function, run in runs.items())
    return records.write_whole(folder / name, f"{{\n{lines}\n}}\n")


def published() -> dict[str, list[Any]]:
    """Each function's runs, one for each GPU."""
    runs: dict[str, list[Any]] = {}
    for path in sorted((records.RECORDS / FOLDER).glob("*.json")):
        for function, run in records.read(path).items():
            runs.setdefault(function, []).append(run)
    return runs


def is_present(run: Any) -> bool:
    return records.is_present_code(run, run["rung"], run.get("build", ""))


def is_current(function: str, machine: Any) -> bool:
    """Whether that machine's kind of GPU has a run of the present code."""
    gpu = records.gpu_of({"machine": machine})
    runs = [run for run in published().get(function, []) if records.gpu_of(run) == gpu]
    return any(map(is_present, runs))


def gpu_title(run: Any) -> str:
    return records.gpu_of(run) + ("" if is_present(run) else STALE)


def is_less_exact(peer: str, contest: Any) -> bool:
    errors = contest["errors"]
    allowed = max(LESS_EXACT_FACTOR * errors.get(OURS, 0), LESS_EXACT_ERROR)
    return bool(errors.get(peer, 0) > allowed)


def rival(contest: Any) -> str:
    """The fastest peer that is as exact as we are, or if none is, the fastest of all."""
    times: dict[str, float] = contest["times_us"]
    peers = (name for name in times if name != OURS)
    return min(peers, key=lambda name: (is_less_exact(name, contest), times[name]))


def speedup(contest: Any) -> float:
    return float(contest["times_us"][rival(contest)] / contest["times_us"][OURS])


def speedup_over_any(contest: Any) -> float:
    """Over the fastest peer, however exact."""
    times: dict[str, float] = contest["times_us"]
    return min(time for name, time in times.items() if name != OURS) / times[OURS]


def less_exact_winner(contests: list[Any]) -> str:
    """A line for the one that leads us by the most, if any does."""
    ratios = [
        (time / contest["times_us"][OURS], name, contest["data"])
        for contest in contests
        for name, time in contest["times_us"].items()
        if is_less_exact(name, contest) and name != rival(contest)
    ]
    ratio, name, data = min(ratios, default=(1, "", ""))
    return f"<br>{digits(ratio, '×')} against {name}, less exact, on {data}" if ratio < 1 else ""


def row_of(contests: list[Any]) -> list[str]:
    """One shape, on the data that suits us least."""
    worst = min(contests, key=speedup)
    ratio = digits(speedup(worst), "×")
    return [
        " × ".join(f"{side:,}" for side in worst["shape"]),
        worst["source"],
        worst["data"],
        rival(worst),
        digits(worst["times_us"][OURS]),
        digits(worst["copy_us"]),
        (f"**{ratio}, a loss**" if speedup(worst) < 1 else ratio) + less_exact_winner(contests),
    ]


def by_shape(run: Any) -> list[list[Any]]:
    shapes: dict[tuple[int, ...], list[Any]] = {}
    for contest in run["shapes"]:
        shapes.setdefault(tuple(contest["shape"]), []).append(contest)
    return list(shapes.values())


def of_run(run: Any) -> str:
    rows = [
        row_of(contests)
        for contests in by_shape(run)
        if contests[0]["source"] != SEEDED or min(map(speedup_over_any, contests)) * LISTED_LEAD < 1
    ]
    our_time = f"our µs, {gpu_title(run)}"
    titles = [run["sides"], "such as", "data", "fastest peer", our_time, "copy, µs", "speedup"]
    return table(titles, rows, 4)


def against_peers(function: str) -> str:
    """Its shapes on one GPU: the H100, if it has a run."""
    runs = published().get(function, [])
    runs.sort(key=lambda run: records.gpu_of(run) != "H100")
    return of_run(runs[0]) if runs else NOT_RECORDED


def range_of(run: Any) -> str:
    """Each shape counts once, on the data that suits us least."""
    ratios = [min(map(speedup, contests)) for contests in by_shape(run)]
    text = " to ".join(digits(end(ratios), "×") for end in (min, max))
    text += f", mean {digits(statistics.geometric_mean(ratios), '×')}"
    if losses := sum(ratio < 1 for ratio in ratios):
        text += f", **loses {losses} of {len(ratios)}**"
    behind_any = sum(min(map(speedup_over_any, contests)) < 1 for contests in by_shape(run))
    if behind_any > losses:
        text += f", and a less exact peer wins {behind_any - losses} of {len(ratios)}"
    return text + ("" if is_present(run) else STALE)


def listed(words: list[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def versions(runs: list[Any]) -> str:
    facts = {"CUDA": "runtime", **LIBRARIES}
    del facts["torch.compile"]
    found = {
        name: sorted({run["machine"][fact] for run in runs if fact in run["machine"]})
        for name, fact in facts.items()
    }
    each = [f"{name} {listed(numbers, 'or')}" for name, numbers in found.items() if numbers]
    return f"The peers are from {listed(each, 'and')}."


def library_summary() -> str:
    """Each function's speedups and losses on every GPU."""
    functions = published()
    if not functions:
        return NOT_RECORDED
    every = [run for runs in functions.values() for run in runs]
    gpus = sorted({records.gpu_of(run) for run in every})
    rows = []
    for function, runs in functions.items():
        ranges = {records.gpu_of(run): range_of(run) for run in runs}
        rows.append([f"`{function}`", *(ranges.get(gpu, "-") for gpu in gpus)])
    summary = table(["speedup", *gpus], rows, 1 + len(gpus))
    return f"{versions(every)}\n\n{summary}"


TABLES: dict[str, Callable[..., str]] = {
    "against_peers": against_peers,
    "library_summary": library_summary,
}
