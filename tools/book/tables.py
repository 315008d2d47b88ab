"""The docs' tables, from the recorded runs. Each names the GPUs that its figures are from."""

import re
from collections.abc import Sequence

import chapters
import counters as counter_names
import facts
import records
from facts import digits, main_gpu, time_us
from markdown_table import table

STALE = " †"
FAR_FROM_FLOOR = 1.3
UNITS = {
    "most_issue_busy": "a scheduler",
    "tensor_busy": "tensor cores",
    "l1_busy": "L1",
    "dram_busy": "DRAM",
}


def marked(text: str, gpu: str, case: str, kind: str = "times") -> str:
    return text + STALE * records.is_stale(kind, gpu, case)


def ladder(case: str, size: str) -> str:
    gpu = main_gpu(case)
    if not (times := facts.times_us(case, size, gpu)):
        raise facts.NotRecorded(f"the {gpu}'s record lacks {case} at the size {size}")
    base = facts.cases()[case]["headline_baseline"]
    base = base if base in times else next(iter(times))
    rows = [[f"`{name}`", digits(us), digits(times[base] / us, "×")] for name, us in times.items()]
    return table([marked(f"on the {gpu}", gpu, case), "µs", f"speedup over `{base}`"], rows)


def headline_us(case: str, role: str) -> float:
    return facts.best_us(case, facts.headline_size(case), main_gpu(case), role)


def limits() -> str:
    rows = []
    for case in facts.recorded_cases():
        size, gpu = facts.headline_size(case), main_gpu(case)
        own, floor, peer = (headline_us(case, role) for role in ("optimized", "floor", "peer"))
        needed = facts.results(gpu).get(f"{case}/{size}/optimized", {}).get("bytes", 0)
        share = 100 * needed / floor / facts.peak_bytes_per_us(gpu)
        name = case + f", on the {gpu}" * (gpu != facts.preferred()[0])
        rows.append([marked(name, gpu, case), *map(digits, (own / floor, share, peer / own))])
    titles = ["optimized ÷ floor", "floor, % of peak", "peer ÷ optimized"]
    return table([f"on the {facts.preferred()[0]}", *titles], rows)


def busiest_units() -> str:
    """For each kernel well above its floor, the part of the GPU that it keeps busiest."""
    rows = []
    for case, size, gpu in profiled():
        over_floor = headline_us(case, "optimized") / headline_us(case, "floor")
        path = f"{case}/{size}/optimized"
        if over_floor > FAR_FROM_FLOOR and path in facts.results(gpu, "counters"):
            percent, unit = max((facts.counter(path, key, gpu), key) for key in UNITS)
            kernel_us = facts.counter(path, "time_ns", gpu) / 1e3
            name = marked(f"{case}, {gpu}", gpu, case, "counters")
            figures = map(digits, (percent, kernel_us, kernel_us * percent / 100))
            rows.append([name, UNITS[unit], *figures])
    return table(["ncu", "busiest part", "busy, %", "kernel, µs", "bound, µs"], rows, 2)


def counters(case: str, size: str, gpu: str, names: Sequence[str], only: str = "") -> str:
    profiled = [each["variant"] for each in facts.ladder(case, size, gpu, "counters")]
    if not profiled:
        raise facts.NotRecorded(f"the {gpu}'s counters lack {case} at the size {size}")
    rungs = only.split() or profiled

    def row(name: str) -> list[str]:
        values = (facts.counter(f"{case}/{size}/{rung}", name, gpu) for rung in rungs)
        return [counter_names.title_of(name), *map(counter_names.rounded, values)]

    corner = marked(f"ncu on the {gpu}", gpu, case, "counters")
    return table([corner, *(f"`{rung}`" for rung in rungs)], [row(name) for name in names])


def ncu_output(case: str, size: str, gpu: str, names: Sequence[str]) -> str:
    """What ncu printed for the original, less the rows of other counters and the argument lists."""
    lines = facts.result(f"{case}/{size}/original", gpu, "counters").get("printed")
    if not lines:
        return ""
    wanted = [metric for name in names for metric in counter_names.metrics_of(name)]
    width = max(map(len, wanted))
    shown = []
    for line in lines:
        # cuBLAS's kernels have no argument list.
        if launch := re.match(r"  (?=\S).*?(\w+)(?:<.*>)?(?:\(.*\))? (\(.*\)x\(.*?\)),", line):
            shown.append(f"{launch[1]} {launch[2]}")
        elif (words := line.split()) and words[0] in wanted:
            shown.append(f"  {words[0]:{width}} {' '.join(words[1:-1]):>8} {words[-1]:>10}")
    return "\n".join(["```text", *shown, "```"])


def verdict_on(claim: dict[str, str]) -> str:
    return "too close to call" if claim["too_close_to_call"] else claim["verdict"]


def claims(case: str) -> str:
    main = main_gpu(case)
    rows = [
        [
            f"{claim['statement']} ({claim['speaker']})<br>*Experiment:* {claim['experiment']}",
            f"**{verdict_on(claim)}**<br>{claim['figure']}",
        ]
        for claim in facts.claims(case, main)
    ]
    return table(["claim, and whose", marked(f"verdict on the {main}", main, case)], rows, 2)


def profiled() -> list[tuple[str, str, str]]:
    """Each case that has counters, with its headline size and the GPU that they are from."""
    return [
        (case, facts.headline_size(case), main_gpu(case, "counters"))
        for case in facts.cases()
        if facts.gpus(case, "counters")
    ]


def timer_against_ncu() -> str:
    """A sentence on how far the events' times are from ncu's."""
    gaps: list[tuple[float, float, str]] = []
    gpus: dict[str, bool] = {}
    for case, size, gpu in profiled():
        several_launches = chapters.notes(case).get("several_launches", "").split()
        stale = any(records.is_stale(kind, gpu, case) for kind in ("times", "counters"))
        for variant in ("original", "optimized"):
            path = f"{case}/{size}/{variant}"
            in_both = path in facts.results(gpu) and path in facts.results(gpu, "counters")
            if in_both and variant not in several_launches:
                ours, ncu = time_us(path, gpu), facts.counter(path, "time_ns", gpu) / 1e3
                gaps.append((100 * abs(ours / ncu - 1), abs(ours - ncu), path))
                gpus[gpu] = gpus.get(gpu, False) or stale
    if not gaps:
        raise facts.NotRecorded("no kernel has both a time and counters")
    middle, (percent, gap_us, path) = sorted(gaps)[len(gaps) // 2][0], max(gaps)
    cards = " and ".join(gpu + STALE * stale for gpu, stale in gpus.items())
    return (
        f"For half of {len(gaps)} kernels on the {cards}, the two agree within {middle:.1f}%."
        f" The widest gap is {percent:.0f}%, or {digits(gap_us, ' µs')}, for `{path}`."
    )


def errors(case: str, sizes: Sequence[str]) -> str:
    gpu = main_gpu(case)
    worst: dict[str, dict[str, str]] = {}
    for size in sizes:
        for each in facts.ladder(case, size, gpu):
            if each["role"] != "floor":
                cell = f"{each.get('worst_error', 0):.1e}{'' if each['correct'] else ' (wrong)'}"
                worst.setdefault(each["variant"], {})[size] = cell
    rows = [[f"`{name}`", *(own.get(size, "-") for size in sizes)] for name, own in worst.items()]
    corner = marked(f"worst error on the {gpu}", gpu, case)
    return table([corner, *(f"`{size}`" for size in sizes)], rows)


def python_peers(case: str) -> str:
    held = [gpu for gpu in facts.preferred() if gpu in facts.gpus(case, "peers")]
    gpu = min(held, key=lambda each: records.is_stale("peers", each, case))
    found = records.of_case("peers", gpu, case)
    rows = [[each["variant"], digits(each["time_us"])] for each in found]
    return table([marked(f"in one run on the {gpu}", gpu, case, "peers"), "µs"], rows)


def machines() -> str:
    keys = ["gpu", "multiprocessors", "max_sm_clock_mhz"]
    rows = [
        [*(facts.machine(gpu)[key] for key in keys), digits(facts.peak_bytes_per_us(gpu) / 1e3)]
        for gpu in records.published("times")
    ]
    return table(["GPU", "SMs", "SM MHz", "peak GB/s"], rows)


def published() -> str:
    """A row for each record, with how many of its cases are from the present code."""
    rows = []
    for kind in records.KINDS:
        for gpu, record in records.published(kind).items():
            file = records.file_name(kind, gpu)
            held = [case for case in chapters.names() if records.of_case(kind, gpu, case)]
            current = sum(records.is_current(kind, gpu, case) for case in held)
            origins = [records.origin(record, case) for case in held]
            tools = (", ".join(sorted({o[key] for o in origins})) for key in ("driver", "nvcc"))
            rows.append([f"[{file}](records/{file})", *tools, f"{current} of {len(held)}"])
    return table(["record", "driver", "nvcc", "cases from the present code"], rows, 3)
