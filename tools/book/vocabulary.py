"""What a page may call, in a cog block or an inline figure. A chapter leaves out its own case.

A page quotes the GPU that facts.preferred puts first, and a sentence that names a GPU quotes that.
A case's chapter.py may add INLINE words and TABLES.
"""

import math
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import accuracy
import captures
import chapters
import counters
import diagnosed
import disassembly
import facts
import front_page
import library_tables
import listings
import partitions
import records
import tables
import trial_tables
from chapters import ROOT
from facts import NotRecorded, digits

# The prose may name these even when their records are gone, and must not get another's figures.
HOPPERS = ("H100", "H200")


def named_gpu(sentence: str) -> list[str]:
    """The GPU that a sentence with a figure names, or nothing."""
    # The longest first, since one name may begin another.
    known = sorted({*HOPPERS, *facts.preferred()}, key=len, reverse=True)
    named = set(re.findall(rf"\b({'|'.join(map(re.escape, known))})\b", sentence))
    if len(named) > 1:
        raise ValueError(f"a sentence with a figure may name only one GPU: {sentence.strip()!r}")
    return list(named)


def inline_words(case: str, gpu: str) -> dict[str, Any]:
    def full(path: str) -> str:
        return path if path.count("/") == 2 else f"{case}/{path}"

    def us(path: str) -> float:
        if math.isnan(time := facts.time_us(full(path), gpu)):
            raise NotRecorded(f"the {gpu} has no time for {full(path)}")
        return time

    def needed(path: str) -> float:
        return float(facts.result(full(path), gpu)["bytes"])

    return {
        "us": us,
        "digits": digits,
        "gpu": lambda: gpu,
        "stored": lambda name: records.read(records.RECORDS / f"{name}.json"),
        "trial": trial_tables.named,
        "time": lambda path: digits(us(path), " µs"),
        "ratio": lambda slow, fast: digits(us(slow) / us(fast), "×"),
        "megabytes": lambda path: digits(needed(path) / 1e6, " MB"),
        "at_peak": lambda path: digits(needed(path) / facts.peak_bytes_per_us(gpu), " µs"),
        "raw": lambda path, name: facts.counter(full(path), name, gpu),
        "counter": lambda path, name: counters.rounded(facts.counter(full(path), name, gpu)),
        "gain": lambda: front_page.fair_gain(case, gpu),
        "constant": partial(facts.constant, case),
        "registers": partial(disassembly.registers, case),
        "opcodes": partial(disassembly.opcodes, case),
        "machine": lambda name: facts.machine(gpu)[name],
        **chapters.extras(case, "INLINE"),
    }


def inline_figure(page: Path, call: str, sentence: str) -> str:
    """One that only another GPU has comes from that one, and says so."""
    case = chapters.case_of(page)
    gpus = named_gpu(sentence) or facts.preferred_for(case)
    lacks: list[str] = []
    for gpu in gpus:
        try:
            figure = eval(call, inline_words(case, gpu))
            return f"{figure} (on the {gpu})" if lacks else str(figure)
        except NotRecorded as error:
            lacks.append(str(error))
    raise NotRecorded(f"{call} needs a recorded run: {', and '.join(lacks)}")


def with_footnote(page: Path, text: str) -> str:
    results = os.path.relpath(ROOT / "docs/results.md", page.parent)
    footnote = f"† Recorded from [other code than the present]({results}#the-records)."
    return f"{text}\n\n{footnote}" if tables.STALE in text else text


def block_words(page: Path, lead_in: Callable[[], str]) -> dict[str, Callable[..., str]]:
    """`lead_in` gives the sentence before the block."""
    case = chapters.case_of(page)
    guide = os.path.relpath(ROOT / "docs/contributing.md", page.parent)
    not_recorded = f"*This needs a [recorded run]({guide}#record-it).*"

    def recorded(word: Callable[..., str], kind: str = "times") -> Callable[..., str]:
        def text(*given: str, **named: str) -> str:
            found = word(*given, **named) if facts.gpus(case, kind) else ""
            return with_footnote(page, found) or not_recorded

        return text

    def profiled_gpu() -> str:
        (gpu,) = named_gpu(lead_in()) or [facts.main_gpu(case, "counters")]
        return gpu

    def counter_table(size: str, *names: str, rungs: str = "") -> str:
        return tables.counters(case, size, profiled_gpu(), names, rungs)

    def picture(name: str, title: str) -> str:
        path = ROOT / "cases" / case / "figures" / f"{name}.svg"
        return f"![{title}]({os.path.relpath(path, page.parent)})"

    def table(name: str, *arguments: str) -> str:
        if own := chapters.extras(case, "TABLES").get(name):
            return recorded(lambda: own(case, facts.main_gpu(case), *arguments))()
        shared = {
            **chapters.INDEX_TABLES,
            **front_page.TABLES,
            **captures.TABLES,
            **diagnosed.TABLES,
            **accuracy.TABLES,
            **library_tables.TABLES,
            **trial_tables.TABLES,
        }
        make = shared.get(name) or getattr(tables, name)
        return with_footnote(page, make(*arguments))

    return {
        "listing": partial(listings.listing, page),
        "diff": partial(listings.diff, page),
        "ladder": recorded(partial(tables.ladder, case)),
        "figure": recorded(picture),
        "errors": recorded(lambda *sizes: tables.errors(case, sizes)),
        "counters": recorded(counter_table, "counters"),
        "ncu": recorded(
            lambda size, *names: tables.ncu_output(case, size, profiled_gpu(), names), "counters"
        ),
        "diagnosis": lambda *shown: diagnosed.first_findings(case, *shown) or not_recorded,
        "sass": partial(disassembly.listing, case),
        "bar": partial(listings.headline_bar, page),
        "next_chapter": partial(chapters.next_chapter, case),
        "claims": recorded(partial(tables.claims, case)),
        "partition_claims": lambda: recorded(partitions.claims, partitions.kind_of(case))(case),
        "python_peers": recorded(partial(tables.python_peers, case), "peers"),
        "table": table,
    }
