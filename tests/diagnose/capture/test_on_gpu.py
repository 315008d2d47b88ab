"""Capturing and replaying, with the real driver and CUPTI."""

import json
import os
import re
import stat
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from support import CASEBOOK, SKIPPED, DiagnoseTest, causes

SUBJECTS = os.environ["SUBJECTS"]
EXACT = [
    "constant",
    "variable",
    "textures",
    "pointers",
    "shared",
    "cooperative",
    "in-place",
    "answered",
    "pinned",
]
HAZARDS = ["graph", "beside-graph", "waiting", "fussy", "threads", "warm-up"]


def digests(text):
    return re.findall(r"digest \w+", text)


class Replays(DiagnoseTest):
    """No test here asserts a small difference in time, so the programs run side by side."""

    results = None

    def setUp(self):
        super().setUp()
        if Replays.results is None:
            names = [*EXACT, "atomics", *HAZARDS]
            with ThreadPoolExecutor(3) as pool:
                Replays.results = dict(zip(names, pool.map(self.run_both_ways, names)))

    def run_both_ways(self, name):
        scratch = self.folder / name
        scratch.mkdir()
        alone = subprocess.run([SUBJECTS, name], capture_output=True, text=True, check=False)
        words = "--format", "json", "--no-counters", "--", SUBJECTS, name
        done = self.diagnose(*words, env={"TMPDIR": str(scratch)}, timeout=120)
        return {
            "digests": (digests(alone.stdout), digests(done.stderr)),
            "left": os.listdir(scratch),
            **json.loads(done.stdout),
        }

    def replay_of(self, name):
        return self.results[name]["kernels"][0]["replay"]

    def assert_unharmed(self, result):
        alone, captured = result["digests"]
        self.assertTrue(alone)
        self.assertEqual(captured, alone)
        self.assertEqual((result["program"]["runs"], result["left"]), (1, []))

    def test_each_program_runs_once_with_its_own_results_and_nothing_is_left(self):
        for name, result in self.results.items():
            with self.subTest(name):
                self.assert_unharmed(result)

    def test_a_single_launch_replays_with_the_same_bytes(self):
        for name in EXACT:
            with self.subTest(name):
                (kernel,) = self.results[name]["kernels"]
                self.assertEqual(kernel["launches"], 1)
                self.assertTrue(kernel["replay"]["is_exact"], kernel["replay"])
                self.assertGreater(kernel["replay"]["time_us"], 0)

    def test_atomic_sums_may_differ_as_replays_do(self):
        self.assertTrue(self.replay_of("atomics")["is_right"], self.replay_of("atomics"))

    def test_a_grid_that_leaves_work_undone_never_counts(self):
        for name in ["answered", "in-place", "atomics"]:
            tried = [each for each in self.replay_of(name)["experiments"] if "grid" in each]
            short = [each for each in tried if each["grid"][0] * each["block"][0] < 1 << 20]
            with self.subTest(name):
                self.assertEqual(
                    {each["outcome"] for each in short}, {"different"}, self.replay_of(name)
                )

    def test_a_small_grid_is_told_a_better_one(self):
        self.require_idle_gpu()
        first = self.results["constant"]["kernels"][0]["findings"][0]
        self.assertEqual((first["cause"], first["gain"]["measured"]), ("too-few-threads", True))
        self.assertRegex(first["evidence"], r"with grid \d+, block \d+")

    def test_experiments_may_crash_and_hang(self):
        replay = self.replay_of("fussy")
        crashed = {e["block"][0] for e in replay["experiments"] if e["outcome"] == "crashed"}
        self.assertTrue(replay["is_exact"], replay)
        self.assertLess({256}, crashed, replay)

    def test_what_is_left_out_has_its_reason(self):
        self.assertIn("only inside a graph", self.replay_of("graph")["reason"])
        self.assertIn("kept the GPU busy", self.replay_of("waiting")["reason"])

    def test_a_kernel_with_too_much_memory_is_left_out_and_its_program_unharmed(self):
        # It runs alone, since on a small card it leaves no room for another.
        alone = subprocess.run([SUBJECTS, "large"], capture_output=True, text=True, check=False)
        if "too little GPU memory" in alone.stdout:
            self.skipTest(alone.stdout)
        result = self.run_both_ways("large")
        self.assert_unharmed(result)
        self.assertIn("the limit is 2048 MiB", result["kernels"][0]["replay"]["reason"])

    def test_a_warm_up_is_replaced_by_a_typical_launch(self):
        self.require_idle_gpu()
        self.assertTrue(self.replay_of("warm-up")["is_exact"])
        self.assertNotIn("typical launch", " ".join(self.results["warm-up"]["notes"]))

    def test_the_copies_for_a_capture_are_not_in_the_timeline(self):
        # Its own only copy is of eight bytes.
        words = "--", "/bin/sh", "-c", f'{SUBJECTS} variable && /bin/cp "$CASEBOOK_TIMELINE" lines'
        self.diagnose("--no-counters", *words)
        lines = (self.folder / "lines").read_text()
        self.assertEqual(re.findall(r"(?m)^download \d+ \d+ (\d+)", lines), ["8"])
        self.assertEqual(len(re.findall(r"(?m)^pause ", lines)), 2)


class Projects(DiagnoseTest):
    def capture(self, *arguments, status=0):
        words = [CASEBOOK, "capture", "--output", "made", *arguments]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def test_a_project_is_private_and_its_capture_can_be_diagnosed_anywhere(self):
        self.capture("--kernel", "^scale$", "--", SUBJECTS, "answered")
        moved = (self.folder / "made").rename(self.folder / "moved")
        self.assertEqual(stat.S_IMODE(moved.stat().st_mode), 0o700)
        # The launch changed nothing, so only a spoiled start can tell a kernel from none.
        (after,) = moved.glob("capture/*.after")
        before = after.with_suffix(".before").read_bytes()
        self.assertEqual(before[:4096], bytes(byte ^ 255 for byte in after.read_bytes()[:4096]))
        (kernel,) = self.as_json("--no-counters", moved)["kernels"]
        self.assertTrue(kernel["replay"]["is_exact"], kernel)

        with after.open("r+b") as file:
            file.write(b"\1\2\3\4")
        (kernel,) = self.as_json("--no-counters", moved, status=4)["kernels"]
        self.assertIn("does not write what it wrote", kernel["replay"]["reason"])

    def test_nothing_is_written_for_a_kernel_that_cannot_be_had(self):
        self.assertIn("--rerun", self.capture("--", SUBJECTS, "graph", status=4).stderr)
        told = self.capture("--kernel", "absent", "--", SUBJECTS, "shared", status=4).stderr
        self.assertIn("are: reverse.", told)
        self.assertEqual(os.listdir(self.folder), ["bin"])


class Cases(DiagnoseTest):
    def test_the_posted_filter_is_told_a_grid_as_good_as_its_chapters(self):
        self.require_idle_gpu()
        result = self.as_json("--no-counters", "--", os.environ["REPEAT_ORIGINAL"], "fir-grid")
        (kernel,) = (each for each in result["kernels"] if "filter_original" in each["name"])
        self.assertEqual(causes(kernel["findings"])[:1], ["too-few-threads"], kernel)
        rungs = ["--variant=original", "--variant=best-grid", "--size=posted", "--rounds=1"]
        record = self.folder / "record.json"
        words = [CASEBOOK, "run", "fir-grid", *rungs, "--output", record]
        subprocess.run(words, check=True, capture_output=True)
        original, best = (
            min(e["rounds_us"][0]) for e in json.loads(record.read_bytes())["results"]
        )
        self.assertGreater(kernel["findings"][0]["gain"]["likely"], 0.95 * original / best)

    def test_the_harness_is_in_no_diagnosis(self):
        words = CASEBOOK, "run", "row-sums", "--variant=original", "--size=posted", "--rounds=1"
        names = [each["name"] for each in self.as_json("--no-counters", "--", *words)["kernels"]]
        self.assertIn("sum_original", " ".join(names))
        self.assertEqual([name for name in names if "casebook::(anonymous" in name], [])


if __name__ == "__main__":
    tried = subprocess.run([SUBJECTS, "in-place"], capture_output=True, text=True, check=False)
    if tried.returncode != 0:
        print("skipped:", tried.stdout)
        sys.exit(1 if os.environ.get("CASEBOOK_REQUIRE_GPU") == "1" else SKIPPED)
    unittest.main(verbosity=2)
