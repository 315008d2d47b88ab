"""Profiles a case's rungs with ncu, for the counters that its chapter quotes."""

import csv
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import chapters
from counters import METRICS
from kernel_names import profiled_pattern
from records import HASHES

# Before anything is timed, Validation::before_timing launches each right variant twice, in turn.
VALIDATION_LAUNCHES = 2


def run_under_ncu(
    run: Callable[..., Any],
    case: str,
    size: str,
    rungs: Iterable[str],
    metrics: Iterable[str],
    *ncu_options: str,
) -> tuple[Any, str]:
    """The run's record, and ncu's raw page for the kernels that the case profiles."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "ncu.csv")
        ncu = (
            *("ncu", "--clock-control", "none", "--target-processes", "all"),
            *("--csv", "--page", "raw", "--print-units", "base", "--log-file", str(log)),
            *("--metrics", ",".join(metrics), "-k", f"regex:{profiled_pattern(case)}"),
            *ncu_options,
        )
        options = ["--size", size, "--rounds", "1", "--timeout", "300"]
        record = run("run", case, *options, *(f"--variant={rung}" for rung in rungs), under=ncu)
        return record, log.read_text(encoding="utf-8")


def rows_of(log: str) -> list[dict[str, str]]:
    """The first row holds units, and each later one a launch."""
    return list(csv.DictReader(line for line in log.splitlines() if line.startswith('"')))


def counters_of(results: list[Any], kernels_each: dict[str, int], log: str) -> list[Any]:
    """Pairs the results, which are in the order of their launches, with ncu's rows."""
    rows = rows_of(log)[1:]
    kernels = [row["Kernel Name"] for row in rows]
    found, in_turn, end = [], [], 0
    for result in results:
        count = kernels_each[result["variant"]]
        in_turn += kernels[end : end + count] * VALIDATION_LAUNCHES
        end += count * VALIDATION_LAUNCHES
        found.append((result, rows[end - count : end]))
    if len(rows) != end or kernels != in_turn or not all(each["correct"] for each in results):
        raise ValueError(
            f"each of {kernels_each} must be right and launch so many of the kernels that "
            f"chapter.json names, but ncu saw {kernels or log}"
        )
    return [
        {**{key: result[key] for key in ("case", "size", "variant", *HASHES)}, **combined(own)}
        for result, own in found
    ]


def combined(rows: list[dict[str, str]]) -> dict[str, Any]:
    """Of one rung's kernels: totals are added, and the rest are the longest kernel's."""
    longest = max(rows, key=lambda row: number(row[METRICS["time_ns"]]))

    def value(metric: str) -> Any:
        own = number(longest.get(metric, ""))
        adds_up = own is not None and metric.endswith(".sum")
        return sum(number(row[metric]) for row in rows) if adds_up else own

    return {name: value(metric) for name, metric in METRICS.items()}


def number(cell: str) -> Any:
    """None for a counter that this GPU lacks."""
    return float(cell.replace(",", "")) if cell[:1].isdigit() else None


def printed(folder: Path, kernels: int) -> list[str]:
    """What ncu shows a person for the last launch of the first rung."""
    skipped = kernels * (VALIDATION_LAUNCHES - 1)
    command = ["ncu", "--import", str(folder / "report.ncu-rep")]
    command += ["--launch-skip", str(skipped), "--launch-count", str(kernels)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    # Its line for the process names the host.
    lines = [line for line in done.stdout.splitlines() if line.startswith("  ")]
    if done.returncode != 0 or not lines:
        raise ValueError(f"ncu could not print its report: {done.stdout}")
    return lines


def profile(run: Callable[..., Any], case: str) -> Any:
    results = []
    for size, kernels_each in chapters.profiled(case).items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            launches = VALIDATION_LAUNCHES * sum(kernels_each.values())
            options = ("--export", str(folder / "report"), "-c", str(launches))
            record, log = run_under_ncu(run, case, size, kernels_each, METRICS.values(), *options)
            found = counters_of(record["results"], kernels_each, log)
            if found[0]["variant"] == "original":
                found[0]["printed"] = printed(folder, kernels_each["original"])
            results += found
    return {"created": record["created"], "machine": record["machine"], "results": results}
