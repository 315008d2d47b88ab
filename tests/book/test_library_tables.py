"""The comparison's tables show the strongest peer, every loss, and records from other code."""

import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[2] / "tools" / "book"))

import library_tables
import records

CODE = {"build": "this", "cases": {"row-sums": {"": ["", ""], "optimized": ["launch", "code"]}}}


def contest(times, data="uniform", shape=(1000, 3), source="points", **errors):
    measured = {"times_us": times, "errors": errors, "copy_us": 9}
    return {"shape": shape, "source": source, "data": data, **measured}


def run_of(*contests, code_hash="code", gpu="X1", **versions):
    return {
        "case": "row-sums",
        "rung": "optimized",
        "build": "this",
        "launch_hash": "launch",
        "code_hash": code_hash,
        "machine": {"gpu": f"NVIDIA {gpu}", "runtime": "13.0", "pytorch": "2.9", **versions},
        "sides": "rows × columns",
        "shapes": list(contests),
    }


class LibraryTables(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        patch = mock.patch.multiple(records, RECORDS=self.folder, present_code=lambda: CODE)
        patch.start()
        self.addCleanup(patch.stop)

    def save(self, *contests, function="sum_rows", **facts):
        library_tables.save({function: run_of(*contests, **facts)}, self.folder)

    def rows(self):
        return library_tables.against_peers("sum_rows").splitlines()[2:]

    def test_each_shape_is_judged_by_its_fastest_peer_on_its_worst_data(self):
        self.save(
            contest({"casebook": 10, "a": 40, "b": 20}),
            contest({"casebook": 10, "a": 40}, shape=(5, 5)),
            contest({"casebook": 10, "a": 8, "b": 20}, "patches", (5, 5)),
        )
        self.assertEqual(
            self.rows(),
            [
                "| 1,000 × 3 | points | uniform | b | 10.0 | 9.00 | 2.00× |",
                "| 5 × 5 | points | patches | a | 10.0 | 9.00 | **0.800×, a loss** |",
            ],
        )
        summary = library_tables.library_summary()
        self.assertIn("| `sum_rows` | 0.800× to 2.00×, mean 1.26×, **loses 1 of 2** |", summary)

    def test_a_less_exact_peer_is_no_rival_and_is_shown_where_it_wins(self):
        times = {"casebook": 10, "rough": 5, "exact": 30}
        shown = "exact | 10.0 | 9.00 | 3.00×<br>0.500× against rough, less exact, on uniform |"
        lost = "rough | 10.0 | 9.00 | **0.500×, a loss** |"
        for ours, rough, exact, ending in (
            (1e-7, 1e-3, 0, shown),
            (1e-7, 9e-6, 0, lost),
            (2e-5, 1e-4, 0, lost),
            (1e-7, 1e-3, 1e-3, lost),
        ):
            self.save(contest(times, casebook=ours, rough=rough, exact=exact))
            self.assertEqual(self.rows(), [f"| 1,000 × 3 | points | uniform | {ending}"])

    def test_a_seeded_shape_is_listed_only_for_a_clear_loss_and_always_counted(self):
        self.save(
            *(
                contest({"casebook": 100, "a": time}, shape=(time,), source=library_tables.SEEDED)
                for time in (200, 96, 94)
            )
        )
        self.assertEqual([row.split()[1] for row in self.rows()], ["94"])
        self.assertIn("**loses 2 of 3**", library_tables.library_summary())

    def test_a_less_exact_winner_at_a_seeded_shape_is_listed_and_counted(self):
        times = {"casebook": 20, "rough": 10, "exact": 200}
        self.save(contest(times, source=library_tables.SEEDED, rough=3e-4))
        self.assertIn("10.0×<br>0.500× against rough", self.rows()[0])
        self.assertIn("a less exact peer wins 1 of 1 |", library_tables.library_summary())

    def test_the_shapes_are_the_books_cards_and_the_summary_has_another_cards_loss(self):
        for gpu, peer_us in (("A1", 5), ("H100", 30)):
            self.save(contest({"casebook": 10, "a": peer_us}), gpu=gpu)
        self.assertRegex(library_tables.against_peers("sum_rows"), r"(?s)H100.*3\.00× \|$")
        self.assertIn("**loses 1 of 1** | 3.00× to 3.00×,", library_tables.library_summary())

    def test_the_summary_names_the_peers_versions(self):
        self.save(contest({"casebook": 1, "a": 2}), jax="0.11")
        self.assertIn("CUDA 13.0, PyTorch 2.9 and JAX 0.11.", library_tables.library_summary())

    def test_a_gpu_is_current_only_for_what_it_ran_from_the_present_code(self):
        self.save(contest({"casebook": 1, "a": 2}))
        self.save(contest({"casebook": 1, "a": 2}), gpu="X2", code_hash="other")
        current = [
            library_tables.is_current("sum_rows", {"gpu": f"NVIDIA X{n}"}) for n in (1, 2, 3)
        ]
        self.assertEqual(current, [True, False, False])

    def test_a_new_run_keeps_the_other_functions_and_an_old_one_is_marked(self):
        times = contest({"casebook": 1, "a": 2})
        self.save(times, function="old", code_hash="other")
        self.save(times, function="new")
        self.assertIn("†", library_tables.against_peers("old"))
        self.assertNotIn("†", library_tables.against_peers("new"))
        self.assertEqual(library_tables.against_peers("absent"), library_tables.NOT_RECORDED)


if __name__ == "__main__":
    unittest.main()
