"""Everything that the docs quote: the recorded runs, and what the built programs say."""

import json
import math
import re
import statistics
import subprocess
from functools import cache
from typing import Any

import chapters
import counters
import records
from chapters import ROOT
from records import build_folder


class NotRecorded(LookupError):
    pass


@cache
def printed(program: str, *arguments: str) -> Any:
    done = subprocess.run([build_folder() / program, *arguments], stdout=subprocess.PIPE)
    # A claim that the record cannot settle gives status 1, and a verdict that says so.
    if not done.stdout:
        raise ValueError(f"{program} {' '.join(arguments)} exited with {done.returncode}")
    return json.loads(done.stdout)


def cases() -> dict[str, Any]:
    return {case["name"]: case for case in printed("tools/casebook", "list", "--json")["cases"]}


def headline_size(case: str) -> str:
    return str(cases()[case]["sizes"][0]["name"])


def gpus(case: str, kind: str = "times") -> list[str]:
    """Those that have a record of the case."""
    return [gpu for gpu in records.published(kind) if records.of_case(kind, gpu, case)]


def recorded_cases() -> list[str]:
    """In reading order."""
    return [case for case in chapters.in_reading_order() if gpus(case)]


@cache
def preferred() -> list[str]:
    """Every GPU, with the book's first: the one that has the most cases from the present code."""

    def merits(gpu: str) -> list[int]:
        kinds, names = ("times", "counters"), chapters.names()
        return [
            *(sum(records.is_current(kind, gpu, case) for case in names) for kind in kinds),
            *(sum(gpu in gpus(case, kind) for case in names) for kind in kinds),
            gpu == "H100",
        ]

    every = dict.fromkeys(gpu for kind in records.KINDS for gpu in records.published(kind))
    return sorted(every, key=merits, reverse=True)


def preferred_for(case: str, kind: str = "times") -> list[str]:
    """The same, but with those first that have the case from the present code."""
    return sorted(preferred(), key=lambda gpu: not records.is_current(kind, gpu, case))


def main_gpu(case: str, kind: str = "times") -> str:
    """The one that the case's chapter quotes."""
    for gpu in preferred_for(case, kind):
        if gpu in gpus(case, kind):
            return gpu
    raise NotRecorded(f"no record holds the {kind} of {case}")


@cache
def results(gpu: str, kind: str = "times") -> dict[str, Any]:
    """By case/size/variant."""
    found = records.published(kind).get(gpu, {"results": []})["results"]
    return {"{case}/{size}/{variant}".format(**each): each for each in found}


def result(path: str, gpu: str, kind: str = "times") -> Any:
    if path not in results(gpu, kind):
        raise NotRecorded(f"the {gpu}'s {kind} lack {path}")
    return results(gpu, kind)[path]


def time_us(path: str, gpu: str, kind: str = "times") -> float:
    """NaN for a result that is missing, skipped or wrong."""
    rounds = results(gpu, kind).get(path, {}).get("rounds_us")
    return float(statistics.median(map(statistics.median, rounds))) if rounds else math.nan


def machine(gpu: str) -> Any:
    if gpu not in records.published("times"):
        raise NotRecorded(f"there are no times from the {gpu}")
    return records.published("times")[gpu]["machine"]


def peak_bytes_per_us(gpu: str) -> float:
    """NaN for an integrated GPU, whose record has 0."""
    return 1e3 * float(machine(gpu).get("peak_gb_per_s", 0)) or math.nan


def ladder(case: str, size: str, gpu: str, kind: str = "times") -> list[Any]:
    return [each for each in records.of_case(kind, gpu, case) if each["size"] == size]


def times_us(case: str, size: str, gpu: str, *roles: str) -> dict[str, float]:
    """By variant, for those that were timed. With roles, only for those."""
    timed = [each for each in ladder(case, size, gpu) if each.get("rounds_us")]
    names = [each["variant"] for each in timed if not roles or each["role"] in roles]
    return {name: time_us(f"{case}/{size}/{name}", gpu) for name in names}


def best_us(case: str, size: str, gpu: str, role: str) -> float:
    return min(times_us(case, size, gpu, role).values(), default=math.nan)


def claims(case: str, gpu: str) -> Any:
    record = str(records.RECORDS / records.file_name("times", gpu))
    return printed("tools/casebook", "claims", case, "--record", record, "--json")["claims"]


def access_patterns(case: str) -> Any:
    has_model = (ROOT / "cases" / case / "evidence/access.cpp").exists()
    return printed(f"cases/{case}-access") if has_model else []


def counter(path: str, name: str, gpu: str) -> float:
    return counters.value_of(name, result(path, gpu, "counters"))


def constant(case: str, file: str, name: str) -> int:
    """A whole number that a source of the case gives as `name = literal`, for a drawing."""
    text = (ROOT / "cases" / case / file).read_text(encoding="utf-8")
    if not (found := re.search(rf"\b{name} = (\d[\d']*)[;,}}]", text)):
        raise LookupError(f"cases/{case}/{file} gives no literal for {name}")
    return int(found[1].replace("'", ""))


def digits(value: float, unit: str = "") -> str:
    """Three significant digits, as the command prints them."""
    if math.isnan(value):
        return "-"
    decimals = 0
    while 0 < abs(value) * 10**decimals < 99.95:
        decimals += 1
    return f"{value:.{decimals}f}{unit}"
