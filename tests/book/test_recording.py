"""Recording on one GPU, and the docs that come of it, in a copy of the tree with a stand-in GPU."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CASEBOOK_BUILD", ROOT / "build")).resolve()
CODE = "tools/build/catalog/code.json"
CASE, OTHER = "row-sums", "tile-transpose"
LAPTOP = {"gpu": "NVIDIA GeForce RTX 4060", "peak_gb_per_s": "272", "driver": "1.2"}
JETSON = {"gpu": "Orin", "peak_gb_per_s": "0"}
STAND_IN_LIBRARY = "import sys, unittest.mock; sys.modules[__name__] = unittest.mock.MagicMock()"
PEERS = """
from unittest.mock import Mock
SIZE = "posted"
class Problem:
    def check(self, output): assert True
def cupy_peers(problem): return {"one": Mock}
def torch_peers(problem): return {"two": Mock}
"""
needs_cog = unittest.skipUnless(importlib.util.find_spec("cogapp"), "this needs cog")


class Published(unittest.TestCase):
    def test_no_record_names_its_machine(self):
        paths = list(ROOT.glob("docs/records/**/*.json"))
        self.assertTrue(paths)
        private = re.compile(r'"(host|uuid|card_uuid|pci_bus_id)": ?"')
        self.assertEqual([path for path in paths if private.search(path.read_text("utf-8"))], [])


class Recording(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.tree = Path(scratch.name).resolve()
        for folder in ("cases", "common", "tools", "tests/book"):
            shutil.copytree(ROOT / folder, self.tree / folder)
        self.records = self.tree / "docs/records"
        self.records.mkdir(parents=True)
        shutil.copy(ROOT / "docs/reading-order.json", self.tree / "docs")
        self.code = self.tree / "build" / CODE
        self.code.parent.mkdir(parents=True)
        shutil.copy(BUILD / CODE, self.code)
        for built in ("tools/casebook", "cases"):
            (self.tree / "build" / built).symlink_to(BUILD / built)
        for program in ("casebook", "ncu"):
            (self.tree / program).symlink_to(self.tree / "tests/book/stand_in.py")

    def python(self, *arguments, status=0, **environment):
        environment["PATH"] = f"{self.tree}:{os.environ['PATH']}"
        done = subprocess.run(
            [sys.executable, "-B", *arguments],
            cwd=self.tree,
            env={**os.environ, "CASEBOOK_BUILD": str(self.tree / "build"), **environment},
            capture_output=True,
            encoding="utf-8",
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def record(self, machine, *arguments, **more):
        replayed = str(ROOT / "docs/records/h100.json")
        command = ["tools/book/record.py", "--casebook", "casebook", *arguments]
        return self.python(*command, REPLAYED=replayed, MACHINE=json.dumps(machine), **more)

    def read(self, name):
        return json.loads((self.records / name).read_text())

    def is_stale(self, kind, gpu):
        script = self.tree / "tools/book/ask.py"
        script.write_text(f"import records\nprint(records.is_stale{(kind, gpu, CASE)})")
        return {"True\n": True, "False\n": False}[self.python("tools/book/ask.py")]

    def edit_the_kernel(self, part=1):
        """As a build would show it. Part 0 is the launch hash."""
        code = json.loads(self.code.read_text())
        code["cases"][CASE]["optimized"][part] += "0"
        self.code.write_text(json.dumps(code))

    def generated(self, text, page=f"cases/{CASE}/README.md", status=0):
        (self.tree / page).write_text(text, encoding="utf-8")
        said = self.python("tools/book/generate.py", page, status=status)
        return said if status else re.sub("<!--.*?-->", "", (self.tree / page).read_text("utf-8"))

    def test_recording_a_case_replaces_its_results_and_leaves_the_others(self):
        self.record(LAPTOP, "--only=times", CASE, OTHER)
        before = self.read("rtx-4060.json")["results"]
        self.edit_the_kernel()
        self.record({**LAPTOP, "driver": "3.4"}, "--only=times", CASE)
        record = self.read("rtx-4060.json")
        self.assertEqual(len(record["results"]), len(before))
        replaced = {(e["case"], e["variant"]) for e in before if e not in record["results"]}
        self.assertEqual(replaced, {(CASE, "optimized")})
        self.assertEqual(record["machine"]["driver"], "3.4")
        self.assertEqual(record["earlier"][OTHER]["driver"], "1.2")
        export = [BUILD / "tools/casebook", "export", self.records / "rtx-4060.json"]
        self.assertIn(OTHER, subprocess.check_output([*export, "--format", "csv"], text=True))

    def test_another_output_folder_starts_from_the_published_file_and_leaves_it(self):
        self.record(LAPTOP, "--only=times", OTHER)
        before = self.read("rtx-4060.json")
        self.record(LAPTOP, "--only=times", "--output", self.records / "out", CASE)
        self.assertEqual(self.read("rtx-4060.json"), before)
        cases = {each["case"] for each in self.read("out/rtx-4060.json")["results"]}
        self.assertEqual(cases, {CASE, OTHER})

    @needs_cog
    def test_a_partition_is_kept_and_shown_apart_from_the_whole_card(self):
        page, block = "cases/fir-grid/README.md", "<!-- [[[cog {}() ]]] -->\n<!-- [[[end]]] -->\n"
        self.assertIn("recorded run", self.generated(block.format("partition_claims"), page))
        self.record(LAPTOP, "--only=partitions", "fir-grid", CASE)
        (saved,) = self.records.rglob("*.json")
        self.assertEqual(saved, self.records / "16-sms/rtx-4060.json")
        self.assertIn("RTX 4060, 16 SMs", self.generated(block.format("partition_claims"), page))
        self.assertIn("recorded run", self.generated(block.format("claims"), page))
        saved.rename(self.records / saved.name)
        self.assertIn("is from 16 SMs", self.generated(block.format("claims"), page, status=1))

    def test_each_variant_gets_the_counters_of_its_second_launch(self):
        self.record(LAPTOP, "--only=counters", CASE)
        first, second, *_ = self.read("counters/rtx-4060.json")["results"]
        self.assertEqual((first["variant"], first["time_ns"]), ("original", 1000))
        self.assertEqual((second["time_ns"], second["constant_busy"]), (3000, None))

    def test_what_ncu_printed_for_the_original_is_kept_without_the_hosts_name(self):
        self.record(LAPTOP, "--only=counters", CASE)
        first, second, *_ = self.read("counters/rtx-4060.json")["results"]
        self.assertIn("dram__bytes_read.sum", "".join(first["printed"]))
        self.assertNotIn("secret-host", "".join(first["printed"]))
        self.assertNotIn("printed", second)

    def test_a_rung_of_several_kernels_gets_their_totals_and_the_longest_ones_shares(self):
        sys.path.insert(0, str(ROOT / "tools/book"))
        from record_counters import HASHES, METRICS, counters_of

        names = ["Kernel Name", *(METRICS[key] for key in ("time_ns", "dram_read", "dram_busy"))]
        launches = [("a", 1, 1, 1), ("b", 1, 1, 1), ("a", 9, 10, 70), ("b", 5, 20, 30)]
        log = "\n".join(",".join(f'"{x}"' for x in row) for row in [names, names, *launches])
        rung = dict.fromkeys(["case", "size", "variant", "correct", *HASHES], "two")
        (found,) = counters_of([rung], {"two": 2}, log)
        self.assertEqual((found["time_ns"], found["dram_read"], found["dram_busy"]), (14, 30, 70))

    def test_each_rung_gets_a_profile_of_its_own_that_does_not_name_the_host(self):
        sys.path.insert(0, str(ROOT / "tools/book"))
        from record_profiles import profiles_in

        rows = ['"Kernel Name","Host Name","x"', '"","","ns"', *(f'"{k}","me","1"' for k in "abc")]
        log = "\n".join(["==PROF== Connected", *rows])
        head = '"Kernel Name","x"\n"","ns"\n'
        pages = [head + '"a","1"\n"b","1"\n', head + '"c","1"\n']
        self.assertEqual(profiles_in(log, ["x"], [2, 1]), pages)
        self.assertRaisesRegex(ValueError, "2 launches", profiles_in, log, ["x"], [1, 1])

    def test_counters_that_do_not_pair_with_the_variants_are_refused_and_the_times_kept(self):
        self.assertIn("ncu saw", self.record(LAPTOP, CASE, status=1, EXTRA_LAUNCHES="1"))
        self.assertEqual([path.name for path in self.records.iterdir()], ["rtx-4060.json"])

    def test_python_peers_are_checked_recorded_and_stale_once_edited(self):
        for library in ("cupy", "torch"):
            (self.tree / f"tools/book/{library}.py").write_text(STAND_IN_LIBRARY)
        peers = self.tree / f"cases/{CASE}/evidence/peers.py"
        peers.write_text(PEERS)
        self.record(LAPTOP, "--only=peers", CASE)
        names = [each["variant"] for each in self.read("python-peers/rtx-4060.json")["results"]]
        self.assertEqual(names, ["casebook optimized", "one", "two"])
        self.assertFalse(self.is_stale("peers", "RTX 4060"))
        peers.write_text(PEERS.replace("assert True", "assert False"))
        self.assertTrue(self.is_stale("peers", "RTX 4060"))
        self.assertIn("one is wrong", self.record(LAPTOP, "--only=peers", CASE, status=1))

    def test_an_edit_makes_each_record_stale_until_it_is_taken_again(self):
        self.record({}, CASE)
        self.assertFalse(self.is_stale("times", "H100"))
        self.edit_the_kernel()
        self.record(LAPTOP, "--only=times", CASE)
        self.assertTrue(self.is_stale("times", "H100"))
        self.assertTrue(self.is_stale("counters", "H100"))
        self.assertFalse(self.is_stale("times", "RTX 4060"))

    def test_only_what_is_stale_is_recorded_on_request(self):
        self.record({}, "--only=times", CASE, OTHER)
        self.edit_the_kernel()
        self.record({"driver": "3.4"}, "--only=times", "--stale", CASE, OTHER)
        self.assertEqual(list(self.read("h100.json")["earlier"]), [OTHER])
        self.assertNotIn("wrote", self.record({}, "--only=times", "--stale", CASE, OTHER))

    def test_another_compilers_record_is_stale_only_once_its_launch_is_edited(self):
        self.record({"nvcc": "99.0.0"}, "--only=times", CASE)
        self.edit_the_kernel()
        self.assertFalse(self.is_stale("times", "H100"))
        self.edit_the_kernel(part=0)
        self.assertTrue(self.is_stale("times", "H100"))

    @needs_cog
    def test_prose_follows_the_present_code_and_never_gives_one_gpu_anothers_figure(self):
        self.record({}, CASE)
        self.edit_the_kernel()
        self.record(LAPTOP, "--only=times", CASE)
        peak = '<!--=machine("peak_gb_per_s")--><!--/-->'
        text = self.generated(
            f"The <!--=gpu()--><!--/--> has {peak}. The H100\nhas {peak}.\n"
            'Ncu saw <!--=counter("posted/original", "time_ns")--><!--/-->.\n'
            '<!-- [[[cog ladder("posted") ]]] -->\n<!-- [[[end]]] -->\n'
        )
        self.assertIn(
            "The RTX 4060 has 272. The H100\nhas 3352.\nNcu saw 1,000 (on the H100)", text
        )
        self.assertIn("| on the RTX 4060 | µs |", text)
        gains = '<!-- [[[cog table("gains") ]]] -->\n<!-- [[[end]]] -->\n'
        self.assertRegex(self.generated(gains, "docs/results.md"), r"× † \| \S+× \|\n\n† Recorded")
        self.assertIn("H200", self.generated(f"The H200 has {peak}.", status=1))
        lead_in = 'From an H200:\n\n<!-- [[[cog counters("posted") ]]] -->\n<!-- [[[end]]] -->\n'
        self.assertIn("H200's counters lack", self.generated(lead_in, status=1))

    @needs_cog
    def test_tables_take_gpus_that_lack_a_case_or_a_peak_bandwidth(self):
        self.record(LAPTOP, CASE)
        self.record(JETSON, OTHER)
        calls = ['"headline", "."', '"limits"', '"machines"', '"published"', '"timer_against_ncu"']
        blocks = (f"<!-- [[[cog table({call}) ]]] -->\n<!-- [[[end]]] -->\n" for call in calls)
        text = self.generated("".join(blocks), "docs/results.md")
        self.assertRegex(text, rf"\[{CASE}\].*\| \S+× \|\n")
        self.assertRegex(text, rf"\[{OTHER}\].*\| \S+× on the Orin")
        self.assertRegex(text, rf"{OTHER}, on the Orin \| \S+ \| - \|")
        self.assertIn("| case | gain on the RTX 4060 |", text)
        self.assertNotIn("†", text)


if __name__ == "__main__":
    unittest.main()
