"""The causes that `casebook diagnose` knows, and what it says of the cases' recorded profiles."""

import csv
import math
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chapters
import facts
import records
from facts import digits
from markdown_table import table

PROFILES = records.RECORDS / "diagnose/cases"
DRAM_BUSY = "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"
DETAILS_PAGE = chapters.ROOT / "tests/diagnose/formats/fixtures/details.txt"


def causes() -> Any:
    return facts.printed("docs/list-causes")


def symptoms() -> str:
    rows = []
    for name, cause in causes().items():
        rule = f"[`{name}`](../{chapters.cause_file(name).relative_to(chapters.ROOT)})"
        rows.append([cause["symptom"], rule, chapters.teaching(name)])
    return table(["symptom", "cause", "chapters"], rows, 3)


def kernels_in(profile: Path) -> Any:
    return facts.printed("tools/casebook", "diagnose", str(profile), "--format", "json")["kernels"]


def profile_of(case: str, rung: str) -> Path:
    return PROFILES / f"{case}.{rung}.csv"


def needs_timeline(case: str) -> bool:
    return bool(causes()[chapters.notes(case)["causes"][0]]["is_of_timeline"])


def profiled(rung: str) -> list[str]:
    return [case for case in chapters.in_reading_order() if profile_of(case, rung).exists()]


def findings(case: str, rung: str) -> Any:
    """Those of its longest kernel."""
    return kernels_in(profile_of(case, rung))[0]["findings"]


def gpu_of(profile: Path) -> str:
    """A profile does not name its card, but its counters give the card's peak bandwidth."""
    row = list(csv.DictReader(profile.read_text(encoding="utf-8").splitlines()))[1]
    names = ("dram__bytes_read.sum", "dram__bytes_write.sum", "gpu__time_duration.sum", DRAM_BUSY)
    read, written, time_ns, percent = (float(row[name].replace(",", "")) for name in names)
    peak = (read + written) / time_ns * 1e5 / percent
    for gpu in records.published("times"):
        if math.isclose(peak, facts.peak_bytes_per_us(gpu), rel_tol=0.05):
            return gpu
    return "unrecorded GPU"


def first_findings(case: str, count: int = 1, card: str = "") -> str:
    """What the command prints for the original, from its profile or as saved from a live run.
    `card` chooses a second profile, from another card than the book's."""
    profile = profile_of(case, f"original.{card}" if card else "original")
    if saved := max(PROFILES.glob(f"{profile.stem}.*.txt"), default=None):
        text = saved.read_text(encoding="utf-8")
        origin = f"From a run of the original on the {saved.suffixes[-2][1:].upper()}"
    elif profile.exists():
        command = [str(records.build_folder() / "tools/casebook"), "diagnose", str(profile)]
        text = subprocess.check_output(command, encoding="utf-8")
        link = f"../../{profile.relative_to(chapters.ROOT)}"
        origin = f"From [a profile of the original]({link}) on the {gpu_of(profile)}"
    else:
        return ""
    paragraphs = text.rstrip().split("\n\n")
    ends = [place for place, each in enumerate(paragraphs, 1) if "    Seen " in each]
    shown = "\n\n".join(paragraphs[: ends[:count][-1]] if ends else paragraphs)
    # A chapter's path is printed in full where the command can find it.
    return f"```text\n{shown.replace(f'{chapters.ROOT}/', '')}\n```\n\n*{origin}.*"


def diagnosed_cases() -> str:
    cases, misses = profiled("original"), []
    for case in cases:
        taught = chapters.notes(case)["causes"][0]
        found = [f"`{finding['cause']}`" for finding in findings(case, "original")]
        if found[:1] != [f"`{taught}`"]:
            misses.append([chapters.link(case), f"`{taught}`", ", ".join(found) or "nothing"])
    text = table(["case", "its main cause", "found, in order"], misses, 3)
    return (
        f"The chapter's main cause comes first for {len(cases) - len(misses)} of {len(cases)}"
        f" original kernels. These are the rest:\n\n{text}"
    )


def before_and_after(program: str) -> str:
    """From the saved diagnoses of a program with one kernel, and of its build with -DFIXED."""
    builds = []
    for title, name in [("as it was", program), ("`-DFIXED`", f"{program}-fixed")]:
        text = (records.RECORDS / f"diagnose/{name}.txt").read_text(encoding="utf-8")
        found = re.search(r"launches of ([\d.]+) µs.*\n\n +(.*)", text)
        if not found:
            raise LookupError(f"{name}.txt has no kernel with a time in µs and a finding")
        builds.append((title, float(found[1]), found[2]))
    rows = [
        [title, first, digits(us, " µs"), digits(builds[0][1] / us, "×")]
        for title, us, first in builds
    ]
    return table(["build", "first finding", "one launch", "real gain"], rows, 2)


def ncu_report() -> str:
    """The lines that docs/profiling.md explains, from the first kernel of ncu's details page."""
    page = DETAILS_PAGE.read_text(encoding="utf-8")
    kernel = page[: page.index("\n\n", page.index("    OPT"))]
    shown = re.compile(
        r" {4}(Section: (?!Memory)|Duration|(Memory|DRAM|L1/TEX Cache|Compute \(SM\)) Throughput +%"
        r"|Warp Cycles Per Issued|Waves Per SM|OPT| {6}\S)"
    )
    text = "\n".join(line[4:] for line in kernel.splitlines() if shown.match(line))
    return "```text\n" + text.replace("\nSection", "\n\nSection") + "\n```"


TABLES: dict[str, Callable[..., str]] = {
    "before_and_after": before_and_after,
    "diagnosed_cases": diagnosed_cases,
    "ncu_report": ncu_report,
    "symptoms": symptoms,
}
