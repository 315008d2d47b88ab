"""What `casebook diagnose` says of the cases' recorded profiles, against what they teach."""

import csv
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "tools/book"))
import accuracy
import chapters
import diagnosed
import facts

# Another cause of these may come before the main one. docs/diagnosis-rules.md says why.
KNOWN_MISSES = {"tile-transpose", "permute-copy", "fir-grid"}
# On the H100 these rungs, which cure the main cause, gain too little for diagnose to report it.
SMALL_CURES = {"half-gemv": "optimized", "tile-transpose": "padded"}
LEAST_REPORTED_GAIN = 1.2
MOST_PROMISED = 1.3
NEAR_THE_FLOOR = 1.3
# latency.csv and its six times are from an H200, and the rest are from an H100.
PAIRS = Path(__file__).resolve().parents[1] / "pairs"
# The factor by which each pair's likely gain is off. A change of the rules may not add to it.
ERRORS = {
    **{"heat": 1.47, "embedding": 1.04, "energy": 1.03, "motion": 1.12, "bias_relu": 1.14},
    **{"erode": 1.26, "spelling": 1.06, "gram": 1.41, "checksum": 1.24, "bezier": 1.07},
    **{"silu": 1.16, "integrals": 1.17, "clips": 2.75, "mandelbrot": 1.1, "loss": 1.38},
    **{"deposit": 1.82, "density": 1.52, "min_hash": 1.29, "growth": 1.05, "harmonics": 1.09},
    **{"tile_sums": 2.47, "orbits": 1.03, "damping": 1.18, "walks": 1.95, "product": 1.27},
    "shade": 2.34,
}


def error_of(finding, pair):
    ratio = finding["gain"]["likely"] * float(pair["fixed_us"]) / float(pair["slow_us"])
    return max(ratio, 1 / ratio)


def main_cause(case):
    return chapters.notes(case)["causes"][0]


def is_near_its_floor(case):
    path, gpu = f"{case}/{facts.headline_size(case)}", facts.main_gpu(case)
    best, floor = (facts.time_us(f"{path}/{rung}", gpu) for rung in ("optimized", "floor"))
    return best <= NEAR_THE_FLOOR * floor


class Cases(unittest.TestCase):
    def test_each_case_in_the_reading_order_with_a_kernel_cause_has_both_profiles(self):
        for part in chapters.read_json(chapters.READING_ORDER):
            for case in part["cases"]:
                if not diagnosed.needs_timeline(case):
                    self.assertIn(case, diagnosed.profiled("original"))
                    self.assertIn(case, diagnosed.profiled("optimized"))

    def test_each_original_gets_the_cause_that_its_chapter_teaches(self):
        for case in diagnosed.profiled("original"):
            with self.subTest(case):
                profile = "original.h200" if case in SMALL_CURES else "original"
                found = [finding["cause"] for finding in diagnosed.findings(case, profile)]
                self.assertIn(main_cause(case), found[: 2 if case in KNOWN_MISSES else 1])

    def test_a_cause_that_goes_unreported_on_the_h100_gains_little_there(self):
        for case, rung in SMALL_CURES.items():
            slow, cured = (facts.time_us(f"{case}/posted/{x}", "H100") for x in ("original", rung))
            self.assertLess(slow / cured, LEAST_REPORTED_GAIN, case)

    def test_no_optimized_rung_near_its_floor_is_promised_much(self):
        cases = [case for case in diagnosed.profiled("optimized") if is_near_its_floor(case)]
        self.assertGreaterEqual(len(cases), 10)
        for case in cases:
            for kernel in diagnosed.kernels_in(diagnosed.profile_of(case, "optimized")):
                with self.subTest(case=case, kernel=kernel["name"]):
                    gains = [each["gain"]["likely"] for each in kernel["findings"] if each["gain"]]
                    self.assertLessEqual(max(gains, default=1), MOST_PROMISED)

    def test_the_profiles_hold_every_counter_that_the_rules_ask_for(self):
        for profile in diagnosed.PROFILES.glob("*.csv"):
            with self.subTest(profile.name):
                self.assertEqual(
                    {each["collect"] for each in diagnosed.kernels_in(profile)}, {None}
                )

    def test_the_present_rules_lose_none_of_the_published_marks(self):
        profiles = diagnosed.PROFILES.parent.glob("public-kernels/*.csv")
        kernels = [each for profile in profiles for each in diagnosed.kernels_in(profile)]
        first = {each["name"]: each["findings"][0] for each in kernels if each["findings"]}
        for pair in accuracy.scored("kernels")["pairs"]:
            with self.subTest(pair["name"]):
                if pair["casebook"]["cause_right"]:
                    self.assertEqual(first[pair["name"]]["cause"], pair["cause"])
                if pair["casebook"]["gain_near"]:
                    self.assertLessEqual(error_of(first[pair["name"]], pair), 2)

    def test_each_invented_pair_gets_its_cause_and_about_its_gain(self):
        kernels = [
            each
            for name in ("counters", "latency")
            for each in diagnosed.kernels_in(PAIRS / f"{name}.csv")
        ]
        for pair in csv.DictReader((PAIRS / "times.csv").read_text().splitlines()):
            with self.subTest(pair["name"]):
                (kernel,) = (each for each in kernels if f":{pair['name']}_slow(" in each["name"])
                self.assertEqual(kernel["findings"][0]["cause"], pair["cause"])
                self.assertLessEqual(error_of(kernel["findings"][0], pair), ERRORS[pair["name"]])

    def test_each_chapter_that_a_cause_names_teaches_it_and_has_the_rung(self):
        for name, cause in diagnosed.causes().items():
            for each in (cause, *cause["forms"].values()):
                if case := each["case"]:
                    with self.subTest(each["title"]):
                        self.assertIn(name, chapters.notes(case)["causes"])
                        rungs = [variant["name"] for variant in facts.cases()[case]["variants"]]
                        self.assertIn(each["rung"], ["", *rungs])


if __name__ == "__main__":
    unittest.main()
