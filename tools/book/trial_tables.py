"""The table of the upgrade check's trials, from docs/records/trials."""

from collections.abc import Callable
from typing import Any

import records
from markdown_table import table


def recorded() -> list[Any]:
    """Every card's trials, each with its `gpu`."""
    cards = map(records.read, sorted((records.RECORDS / "trials").glob("*.json")))
    return [
        {**trial, "gpu": records.gpu_of({"machine": card})}
        for card in cards
        for trial in card["trials"]
    ]


def named(name: str) -> Any:
    """From the card on which it covered the most results."""
    own = [each for each in recorded() if each["trial"] == name]
    return max(own, key=lambda each: each["results"])


def counts() -> str:
    """A row for each trial, but one for all the faults in probes and one for those in kernels."""
    pooled = {"probes": "faults in the driver's calls", "faults": "faults while kernels run"}
    rows: dict[tuple[str, str], list[Any]] = {}
    for trial in recorded():
        name = trial["trial"]
        is_pooled = trial["group"] in pooled and not name.startswith("unchanged")
        row = pooled[trial["group"]] if is_pooled else name, trial["gpu"]
        rows.setdefault(row, []).append(trial)
    keys = ("runs", "right", "failed", "inconclusive")
    return table(
        ["trial", "GPU", "runs", "right verdicts", "exit 1", "exit 4"],
        [
            [name if len(own) == 1 else f"{name}, of {len(own)} kinds", gpu]
            + [sum(each[key] for each in own) for key in keys]
            for (name, gpu), own in rows.items()
        ],
        2,
    )


TABLES: dict[str, Callable[..., str]] = {"trials": counts}
