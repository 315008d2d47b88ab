"""Each kind of fault, put into two real runs on one unchanged H100."""

import csv
import json
from xml.etree import ElementTree

from support import HERE, CommandTest

KERNEL = "row-sums/posted/optimized/sass"
WRONG = {"correct": False, "failure": "its output differs from the reference", "rounds_us": []}


def name_of(result):
    return "{case}/{size}/{variant}/{code}".format(**result)


class Run:
    """A record to edit. `match` is a part of a result's name, or a test of the result."""

    def __init__(self, fixture):
        self.record = json.loads((HERE.parent / "fixtures" / f"h100-{fixture}.json").read_text())

    def results(self, match):
        test = match if callable(match) else lambda result: match in name_of(result)
        found = [each for each in self.record["results"] if test(each)]
        assert found, match
        return found

    def machine(self, **facts):
        self.record["machine"].update(facts)
        return self

    def set(self, match, **fields):
        for result in self.results(match):
            result.update(fields)
        return self

    def slow(self, match, factor, rounds=range(5), samples=lambda place: True):
        for result in self.results(match):
            for times in (result["rounds_us"][each] for each in rounds):
                times[:] = [time * factor if samples(n) else time for n, time in enumerate(times)]
        return self

    def drop(self, match):
        for result in self.results(match):
            self.record["results"].remove(result)
        return self

    def add(self, case, variant, role, **fields):
        key = {"case": case, "size": "posted", "variant": variant, "code": "sass"}
        self.record["results"].append({**key, "role": role, "correct": True, **fields})
        return self

    def amount(self, rounds, unit="MiB", variant="context-memory"):
        amount = {"unit": unit, "rounds": rounds, "allowance": 32}
        return self.add("driver", variant, "probe", amount=amount)

    def workload(self, times=(1000, 1004, 998, 1001, 997), **fields):
        return self.add(
            "train", "wall", "workload", **{"rounds_us": [[t] for t in times], **fields}
        )


def old():
    return Run("baseline")


def new():
    return Run("unchanged")


def as_plain_record(run):
    """A baseline may not come second."""
    run.record["baseline"] = False
    return run


def kernels(result):
    return result["role"] != "probe"


def memory_bound(result):
    return result["case"] == "row-sums" or result["variant"] == "device-bandwidth"


class Verdicts(CommandTest):
    def compare(self, before, after, status, form="json"):
        paths = self.write("old.json", before.record), self.write("new.json", after.record)
        return self.casebook("compare", *paths, "--format", form, status=status).stdout

    def expect(self, status, cause_ids, after, before=None):
        verdict = json.loads(self.compare(before or old(), after, status))
        self.assertEqual(verdict["cause_ids"], cause_ids.split())
        self.assertEqual(len(verdict["causes"]), len(verdict["cause_ids"]))
        self.assertEqual("kernel log" in str(verdict["causes"]), "hardware" in cause_ids)
        return verdict

    def test_an_unchanged_gpu_passes_either_way_round_and_on_another_host(self):
        self.expect(0, "", new().machine(host="b", driver="590.1"), old().machine(host="a"))
        self.expect(0, "", as_plain_record(old()), new())

    def test_slow_rounds_are_never_cleared(self):
        for match, factor, rounds in [
            (KERNEL, 10, [2]),
            (KERNEL, 1.3, [0]),
            (KERNEL, 1.08, [1, 3]),
            ("launch-latency", 10, [4]),
            ("plain-allocation", 3, [0, 4]),
            ("graph-replay", 1.4, [0, 1, 2]),
        ]:
            self.expect(4, "intermittent", new().slow(match, factor, rounds))

    def test_a_mild_stray_round_is_no_finding(self):
        self.expect(0, "", new().slow(KERNEL, 1.08, [2]).slow("launch-latency", 2, [2]))

    def test_a_baselines_slow_rounds_hide_nothing(self):
        self.expect(0, "", new(), old().slow(KERNEL, 10, [2]))
        self.expect(1, "few-kernels", new().slow(KERNEL, 1.08), old().slow(KERNEL, 10, [2]))
        for factor in (1.08, 10):
            self.expect(4, "noise", new().slow(KERNEL, 1.06), old().slow(KERNEL, factor, [1, 2]))

    def test_stalls_fail_though_the_medians_stay(self):
        for match, factor, rounds, samples in [
            (kernels, 10, range(5), lambda place: place % 4 == 0),
            (kernels, 10, range(5), lambda place: place % 2 == 1),
            (kernels, 30, [0, 3], lambda place: place == 5),
            (KERNEL, 2, range(5), lambda place: place == 5),
            ("launch-latency", 100, range(5), lambda place: place % 4 == 0),
        ]:
            self.expect(1, "stalls", new().slow(match, factor, rounds, samples))

    def test_stalls_must_be_new_and_repeat(self):
        def stalling(run, rounds=range(5)):
            return run.slow(kernels, 10, rounds, lambda place: place % 4 == 0)

        self.expect(0, "", stalling(new()), stalling(old()))
        self.expect(0, "", new().slow(KERNEL, 50, [1], lambda place: place == 3))
        self.expect(4, "intermittent", stalling(new(), [2]))

    def test_a_setting_that_changed_for_the_worse_fails(self):
        for facts in [
            {"ecc": "off"},
            {"mig": "on", "gpu": "NVIDIA H100 80GB HBM3 MIG 1g.10gb"},
            {"compute_mode": "exclusive"},
            {"power_limit_w": "300"},
            {"max_sm_clock_mhz": "1410"},
            {"multiprocessors": "114"},
            {"memory_mib": "77000"},
            {"pcie_max_generation": "3"},
            {"pcie_busy_width": "8"},
        ]:
            verdict = self.expect(1, "configuration", new().machine(**facts))
            self.assertEqual([each["field"] for each in verdict["faults"]], list(facts)[:1])
        self.expect(4, "configuration", new(), old().machine(build_options="debug"))

    def test_a_better_or_unknown_setting_passes(self):
        worse = old().machine(persistence_mode="off", power_limit_w="300", pcie_width="8")
        self.expect(0, "", new(), worse)
        self.expect(0, "", new().machine(ecc="unknown or unsupported", memory_mib="80500"))

    def test_what_moves_by_itself_is_listed_and_fails_nothing(self):
        laptop = {"gpu": "NVIDIA GeForce RTX 4070 Laptop GPU"}
        for before, after in [
            ({}, {"persistence_mode": "off"}),
            ({}, {"gpu": "NVIDIA H100 SXM5"}),
            (laptop, {**laptop, "power_limit_w": "115"}),
            ({"laptop": "yes"}, {"laptop": "yes", "power_limit_w": "115"}),
            ({"ecc_corrected_errors": "1"}, {"ecc_corrected_errors": "3"}),
        ]:
            verdict = self.expect(0, "", new().machine(**after), old().machine(**before))
            self.assertIn(list(after)[-1], [each["field"] for each in verdict["machine_changes"]])
        after = new().machine(**laptop, power_limit_w="115").slow("sobel-pow", 1.5)
        self.expect(1, "clocks", after, old().machine(**laptop))

    def test_the_last_line_says_that_throttling_is_new(self):
        hot = new().set(KERNEL, throttling=["hardware thermal slowdown"])
        last = self.compare(old(), hot, 0, "text").splitlines()[-1]
        self.assertRegex(last, "^PASSED: hardware thermal slowdown is new")

    def test_an_upgrade_that_left_nvml_dead_fails(self):
        dead = {"driver": "unknown", "ecc": "unknown or unsupported"}
        self.assertIn("reboot", self.expect(1, "configuration", new().machine(**dead))["causes"][0])
        self.expect(0, "", new().machine(**dead), old().machine(**dead))

    def test_memory_errors_and_lost_links_fail(self):
        healthy = {
            **{"ecc_uncorrected_errors": "2", "ecc_uncorrected_since_reload": "0"},
            **{"row_remap_pending": "no", "row_remap_failed": "no"},
            **{"nvlinks_active": "18", "multicast": "yes"},
        }
        self.expect(0, "", new().machine(**healthy), old().machine(**healthy))
        for field, value, cause in [
            ("ecc_uncorrected_errors", "3", "hardware"),
            ("ecc_uncorrected_since_reload", "1", "hardware"),
            ("row_remap_pending", "yes", "hardware"),
            ("row_remap_failed", "yes", "hardware"),
            ("nvlinks_active", "0", "transfers"),
            ("multicast", "no", "transfers"),
        ]:
            after = new().machine(**{**healthy, field: value})
            verdict = self.expect(1, cause, after, old().machine(**healthy))
            self.assertEqual([each["field"] for each in verdict["faults"]], [field])
        self.expect(1, "hardware", new().machine(row_remap_failed="yes"))

    def test_a_feature_that_the_driver_withdrew_is_missing(self):
        def skipping(kind):
            run = new().drop("pooled-allocation")
            key = {"case": "driver", "size": "probes", "variant": "pooled-allocation"}
            run.record["skipped"] = [{**key, "code": "sass", "kind": kind, "reason": "no"}]
            return run

        self.expect(1, "configuration", skipping("no-feature"))
        self.assertIn("1 probe", self.expect(0, "", skipping("no-occasion"))["left_out"])

    def test_copies_between_gpus_point_to_nvlink(self):
        def with_copy(run, time_us):
            return run.add("driver", "peer-copy", "probe", rounds_us=[[time_us]] * 5)

        for after in (with_copy(new(), 900), with_copy(new(), 140).set("peer-copy", **WRONG)):
            (cause,) = self.expect(1, "transfers", after, with_copy(old(), 140))["causes"]
            self.assertIn("NVLink", cause)
            self.assertNotIn("PCIe", cause)

    def test_a_graph_that_alone_is_wrong_points_to_graphs(self):
        def with_graph(run):
            return run.add("many-launches", "graph", "step", rounds_us=[[9]] * 5)

        after = with_graph(new()).set("/graph", **WRONG)
        self.expect(1, "graphs", after, with_graph(old()))
        self.expect(1, "hardware", after.set(KERNEL, **WRONG), with_graph(old()))

    def test_a_result_that_is_only_checked_can_only_be_wrong(self):
        self.assertEqual(
            self.expect(0, "", new().set(KERNEL, untimed=True, rounds_us=[]))["counts"]["correct"],
            1,
        )
        self.expect(1, "hardware", new().set(KERNEL, **WRONG), old().set(KERNEL, untimed=True))

    def test_an_idle_link_needs_a_busy_reading_or_unchanged_transfers_to_show_it(self):
        self.expect(0, "", new().machine(pcie_width="8"))
        self.expect(1, "configuration transfers", new().machine(pcie_width="8").slow("pinned", 2))
        before = old().drop("load/")
        self.expect(
            1, "configuration", new().machine(pcie_width="8").drop("driver"), old().drop("driver")
        )
        after = new().drop("load/").machine(pcie_width="1", pcie_busy_width="16")
        before.record["declared"] = []
        self.expect(0, "", after, before)
        slower_link = new().machine(pcie_busy_generation="3")
        self.expect(1, "configuration", slower_link, old().machine(pcie_busy_generation="5"))

    def test_another_model_never_passes(self):
        self.expect(4, "other-gpu", new().machine(gpu="NVIDIA H200", multiprocessors="100"))
        self.expect(1, "other-gpu", new().machine(gpu="NVIDIA A100", uuid="GPU-b").slow("", 2))

    def test_a_baseline_that_is_narrow_in_any_way_is_inconclusive(self):
        for left_out in ("row-sums", "driver/probes", "/gemv/", "/jit", "/sass"):
            verdict = self.expect(4, "narrow-baseline", new(), old().drop(left_out))
            self.assertEqual(verdict["counts"]["new"], 0)

    def test_what_the_build_has_gained_or_the_baseline_skipped_is_new(self):
        after = new().add("later", "optimized", "step", rounds_us=[[1]]).amount([5]).workload()
        before = old().drop(KERNEL).drop("sobel-pow/posted/floor/jit")
        skip = dict(zip(("case", "size", "variant", "code"), KERNEL.split("/")), reason="no room")
        before.record["skipped"] = [skip]
        self.assertEqual(self.expect(0, "", after, before)["counts"]["new"], 5)

    def test_a_cap_on_power_or_heat_is_named_though_the_clock_reads_high(self):
        def slowed():
            return new().slow("sobel-pow", 1.5)

        self.expect(1, "clocks configuration", slowed().machine(power_limit_w="300"))
        for reason in ("power cap", "hardware thermal slowdown"):
            self.expect(1, "clocks", slowed().set(kernels, throttling=[reason]))
        self.expect(1, "clocks", slowed().set("", sm_clock_mhz=[1300]))
        self.expect(0, "", new().set(kernels, throttling=["power cap"]))

    def test_halved_bandwidth_is_named_with_or_without_its_probe_or_its_clock(self):
        self.expect(
            1, "memory-bandwidth", new().slow(memory_bound, 2).slow("pow/posted/floor", 1.5)
        )
        self.expect(1, "memory-bandwidth", new().slow("device-bandwidth", 2))
        self.expect(
            1, "memory-bandwidth", new().slow("row-sums", 2).drop("driver"), old().drop("driver")
        )
        after = new().slow(memory_bound, 2).machine(max_memory_clock_mhz="1300")
        self.expect(1, "memory-bandwidth configuration", after)
        self.expect(1, "all-kernels", new().slow(kernels, 1.3).slow("device-bandwidth", 1.3))

    def test_each_probe_is_held_to_its_noise_and_names_its_family(self):
        for match, factor, cause in [
            ("launch-latency", 1.38, "host-calls"),
            ("pinned-upload", 1.3, "transfers"),
            ("pinned-download", 1.3, "transfers"),
            ("plain-allocation", 2, "host-calls"),
            ("pooled-allocation", 2, "host-calls"),
            ("graph-replay", 1.2, "graphs"),
            ("ptx-compile", 1.5, "driver-compiler"),
        ]:
            self.expect(1, cause, new().slow(match, factor))
            self.expect(1, cause, as_plain_record(old()).slow(match, factor), new())

    def test_a_busy_host_fails_no_probe_and_hides_no_real_slowdown(self):
        def run(rounds, side, slowed=None, factor=1):
            made = old().drop("/")
            for name, sides in rounds.items():
                times = [[time * (factor if name == slowed else 1)] for time in sides[side]]
                made.add("driver", name, "probe", rounds_us=times)
            made.record.pop("declared", None)
            return made

        def slower(after, before):
            results = json.loads(self.compare(before, after, None))["results"]
            return [each["variant"] for each in results if each["verdict"] == "slower"]

        # Each probe's rounds in a baseline and a check, for two unchanged H200s on shared hosts.
        # They were taken with no control, so some stay inconclusive.
        for rounds in json.loads((HERE.parent / "fixtures/busy-host.json").read_text()):
            before = run(rounds, 0)
            self.assertEqual(slower(run(rounds, 1), before), [])
            for name, factor in [("launch-latency", 1.38), ("pinned-upload", 1.3)]:
                self.assertEqual(slower(run(rounds, 1, name, factor), before), [name])

    def test_a_host_that_slowed_is_not_blamed_on_the_driver(self):
        def with_control(run, time_us):
            rounds = [[time_us * share] for share in (1, 1.01, 0.99, 1.02, 0.98)]
            return run.add("driver", "host-speed", "probe", rounds_us=rounds)

        def expect(status, cause, host_us, launch_factor):
            after = with_control(new(), host_us).slow("launch-latency", launch_factor)
            self.expect(status, cause, after, with_control(old(), 10))

        expect(0, "", host_us=17, launch_factor=1)
        expect(4, "busy-host", host_us=17, launch_factor=1.5)
        expect(1, "host-calls", host_us=10, launch_factor=1.5)
        expect(1, "host-calls", host_us=17, launch_factor=3)

    def test_against_another_version_a_slower_call_may_be_the_hosts_doing(self):
        def expect(status, cause, name, factor):
            self.expect(status, cause, new().slow(name, factor), old().machine(casebook="0.9.0"))

        expect(0, "", "launch-latency", 1)
        expect(4, "busy-host", "launch-latency", 1.5)
        expect(1, "host-calls", "launch-latency", 3)
        expect(1, "transfers", "pinned-upload", 1.5)

    def test_a_baseline_from_a_busy_host_hides_no_slowdown(self):
        def timed(run, times, controls):
            rounds = [[time] for time in times]
            return run.set("launch-latency", rounds_us=rounds, host_control_us=controls)

        twice = timed(new(), [10, 10.05, 10.1, 9.98, 10], [10] * 5)
        partly = timed(old(), [5, 5.02, 4.98, 9.5, 9.6], [10, 10.1, 9.9, 19, 19.2])
        self.expect(1, "host-calls", twice, partly)
        self.expect(4, "busy-host", twice, timed(old(), [9.5, 9.6] * 2, [19] * 4))
        self.expect(0, "", timed(new(), [5, 9.5, 5.1, 9.6, 9.4], [10, 19, 10, 19, 19]), partly)

    def test_an_old_records_threshold_for_launches_hides_no_slowdown(self):
        launches = {"role": "original", "threshold_percent": 50}
        after = new().set("launch-latency", **launches).slow("launch-latency", 1.38)
        self.expect(1, "host-calls", after, old().set("launch-latency", **launches))

    def test_the_compilers_are_told_apart(self):
        self.expect(1, "driver-compiler", new().slow("/jit", 1.2).slow("ptx-compile", 3))
        self.expect(1, "nvcc few-kernels", new().slow(KERNEL, 1.2).machine(nvcc="13.1.80"))
        self.expect(1, "host-calls", new().slow("context", 2).machine(nvcc="13.1.80"))

    def test_a_wrong_answer_sends_the_user_to_the_log_only_for_the_hardware(self):
        self.expect(1, "hardware", new().set(KERNEL, **WRONG).set("gemv", **WRONG))
        self.expect(1, "hardware", new().set("pinned-upload", **WRONG))
        self.expect(1, "vendor-library", new().set("gemv", **WRONG))
        self.expect(1, "driver-compiler", new().set("optimized/jit", **WRONG))
        self.expect(1, "graphs", new().set("graph-replay", **WRONG))
        self.expect(1, "nvcc", new().set(KERNEL, **WRONG).machine(nvcc="13.1.80"))
        self.expect(1, "case-changed", new().set(KERNEL, **WRONG, code_hash="0"))
        self.expect(1, "already-wrong", new().set(KERNEL, **WRONG), old().set(KERNEL, **WRONG))

    def test_only_an_edit_is_a_change_of_the_case(self):
        def hashed(run, launch, code):
            return run.set(KERNEL, launch_hash=launch, code_hash=code)

        def slow(launch, code):
            return hashed(new().slow(KERNEL, 1.2), launch, code)

        before, other_nvcc = hashed(old(), "a", "1"), {"nvcc": "13.1.80"}
        self.expect(1, "few-kernels", slow("a", "1"), before)
        self.expect(1, "case-changed", slow("a", "2"), before)
        self.expect(1, "nvcc few-kernels", slow("a", "2").machine(**other_nvcc), before)
        self.expect(1, "case-changed", slow("b", "2").machine(**other_nvcc), before)
        # The stored baseline's hash is of the source, as Casebook 1.0 took it.
        self.expect(1, "few-kernels", slow("a", "1"), old())

    def test_mixed_findings_get_several_causes(self):
        after = new().slow("/jit", 1.2).slow("graph-replay", 1.5).slow("pinned", 3)
        after.set("gemv", **WRONG).set(KERNEL, **WRONG)
        expected = "vendor-library driver-compiler transfers graphs already-wrong"
        self.expect(1, expected, after, old().set(KERNEL, **WRONG))

    def test_an_amount_may_not_grow_past_its_allowance(self):
        for status, cause, rounds, unit in [
            (0, "", [530, 531, 530], "MiB"),
            (0, "", [0, 0, 0], "MiB"),
            (0, "", [500, 900, 500], "MiB"),
            (4, "intermittent", [500, 900, 500, 900, 500], "MiB"),
            (1, "memory-use", [540, 541, 540], "MiB"),
            (1, "stalls", [600, 620, 590], "stalls"),
            (1, "host-calls", [600, 620, 590], "%"),
        ]:
            self.expect(status, cause, new().amount(rounds, unit), old().amount([500] * 5, unit))

    def test_a_workload_is_slower_wrong_or_missing_but_never_retired(self):
        before = old().workload(output_digest="a")
        self.expect(0, "", new().workload(output_digest="a"), before)
        self.expect(1, "workload", new().workload(output_digest="a").slow("train", 1.08), before)
        self.expect(1, "workload", new().workload(**WRONG), before)
        for digest in ("b", ""):
            self.expect(1, "workload-output", new().workload(output_digest=digest), before)
        self.assertEqual(self.expect(1, "not-measured", new(), before)["counts"]["missing"], 1)

    def test_a_workload_with_another_command_is_not_compared(self):
        after = new().workload(code_hash="2").slow("train", 0.5)
        self.expect(4, "case-changed", after, old().workload(code_hash="1"))

    def test_a_workload_that_failed_in_the_baseline_and_ran_now_is_not_missing(self):
        before = old().add("train", "gbench", "workload", **WRONG)
        self.assertEqual(self.expect(0, "", new().workload(), before)["counts"]["new"], 1)

    def test_noise_never_widens_a_workloads_threshold(self):
        noisy, wild = (970, 1030, 1000, 1040, 960), (700, 1400, 1000, 1300, 800)
        self.expect(4, "noise", new().workload(noisy).slow("train", 1.06), old().workload(noisy))
        ten = (930, 960, 980, 1000, 1020, 1050, 1080, 940, 1060, 1000)
        after = new().workload(ten).slow("train", 1.15, range(10))
        self.expect(1, "workload", after, old().workload(ten))
        self.expect(4, "noise", new().workload(wild).slow("train", 1.2), old().workload(wild))

    def test_every_form_shows_a_growth_and_a_fault_of_the_machine(self):
        before, after = old().amount([500] * 3), new().amount([756] * 3).machine(ecc="off")
        self.compare(before, after, 1)
        self.casebook("report", "new.json", "old.json", "--output", "page.html")
        forms = [self.compare(before, after, 1, form) for form in ("text", "markdown", "junit")]
        for text in [*forms, (self.folder / "page.html").read_text(encoding="utf-8")]:
            for words in ("grew", "+256 MiB", "ecc went from on to off"):
                self.assertIn(words, text)
        suite = ElementTree.fromstring(forms[2])[0]
        self.assertEqual((suite.get("failures"), len(suite.findall(".//failure"))), ("2", 2))
        self.assertEqual(suite.find(".//property").get("value"), "configuration memory-use")
        grown = json.loads(self.compare(before, after, 1))["results"][0]
        expected = {"old_amount": 500, "new_amount": 756, "growth": 256, "unit": "MiB"}
        self.assertLessEqual(expected.items(), grown.items())

    def test_every_export_holds_an_amount_and_calls_it_no_time(self):
        path = self.write("new.json", new().amount([5, 6, 8]).record)
        table, benchmarks, metrics = (
            self.casebook("export", path, "--format", form).stdout
            for form in ("csv", "gbench", "prometheus")
        )
        rows = [row for row in csv.DictReader(table.splitlines()) if row["unit"] != ""]
        self.assertEqual([row["time_us"] + row["amount"] for row in rows], ["5", "6", "8"])
        name = "driver/posted/context-memory/sass"
        self.assertEqual(json.loads(benchmarks)["context"][name], "6 MiB")
        self.assertNotIn(name, [each["name"] for each in json.loads(benchmarks)["benchmarks"]])
        self.assertRegex(metrics, r'casebook_amount{.*"context-memory".*unit="MiB"} 6\n')
