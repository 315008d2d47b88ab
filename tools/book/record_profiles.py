"""Saves what `casebook diagnose` is shown of each case, in place of the profiles in the book.

A case whose main cause is in a kernel gets ncu's profiles of `original` and `optimized`. One whose
cause shows only in a timeline gets the diagnosis of a run of its original.
"""

import argparse
import csv
import io
import subprocess
import sys
from pathlib import Path

import chapters
import diagnosed
import facts
import records
from record import Recorder
from record_counters import VALIDATION_LAUNCHES, rows_of, run_under_ncu

RUNGS = ("original", "optimized")
# ncu's other columns name the host and the process, or are of no use to the rules.
LAUNCH_COLUMNS = ("ID", "Kernel Name", "Block Size", "Grid Size", "CC")


def profiles_in(log: str, counters: list[str], kernels_each: list[int]) -> list[str]:
    """Cuts ncu's raw page into one for each rung."""
    rows = rows_of(log)
    if len(rows) != 1 + sum(kernels_each):
        raise ValueError(f"ncu should have seen {sum(kernels_each)} launches, but wrote:\n{log}")
    columns = [name for name in rows[0] if name in (*LAUNCH_COLUMNS, *counters)]
    units, pages = rows.pop(0), []
    for count in kernels_each:
        page = io.StringIO()
        writer = csv.DictWriter(
            page, columns, extrasaction="ignore", quoting=csv.QUOTE_ALL, lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows([units, *rows[:count]])
        del rows[:count]
        pages.append(page.getvalue())
    return pages


def save_profiles(recorder: Recorder, case: str) -> None:
    size = facts.headline_size(case)
    original, optimized = (chapters.profiled(case)[size][rung] for rung in RUNGS)
    counters = facts.printed("docs/list-causes", "--counters")
    # The last of the original's launches before it is timed, and the first of the other's.
    launches = ("-s", str(original * (VALIDATION_LAUNCHES - 1)), "-c", str(original + optimized))
    _, log = run_under_ncu(recorder.run, case, size, RUNGS, counters, *launches)
    pages = profiles_in(log, counters, [original, optimized])
    for rung, page in zip(RUNGS, pages):
        print("wrote:", records.write_whole(recorder.folder / f"{case}.{rung}.csv", page))


def save_diagnosis(recorder: Recorder, case: str) -> None:
    command = [str(recorder.casebook), "diagnose", "--no-counters", "--", "./repeat-original", case]
    programs = records.build_folder() / "tests/diagnose/program"
    done = subprocess.run(command, cwd=programs, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0 or "    Seen " not in done.stdout:
        raise ValueError(f"diagnose found nothing:\n{done.stdout}{done.stderr}")
    card = records.file_name("times", recorder.gpu).stem
    saved = records.write_whole(recorder.folder / f"{case}.original.{card}.txt", done.stdout)
    for older in set(recorder.folder.glob(f"{case}.original.*.txt")) - {saved}:
        older.unlink()
    print("wrote:", saved)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", metavar="CASE", nargs="*", help="default: all")
    parser.add_argument("--output", type=Path, default=diagnosed.PROFILES, metavar="FOLDER")
    options = parser.parse_args()
    for case in set(options.cases) - set(chapters.names()):
        parser.error(f"there is no case called {case}")
    recorder = Recorder((records.build_folder() / "tools/casebook").resolve(), options.output)

    def save(case: str) -> None:
        (save_diagnosis if diagnosed.needs_timeline(case) else save_profiles)(recorder, case)

    for case in options.cases or chapters.names():
        recorder.attempt(save, case)
    return int(recorder.failed)


if __name__ == "__main__":
    sys.exit(main())
