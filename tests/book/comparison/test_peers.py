"""Every peer that is written in Python gives the right answer, and the data is what it claims."""

import math
import os
import threading
import unittest
from unittest import mock

os.environ["TRITON_INTERPRET"] = "1"

import support

# isort: split
import contest
import data
import library_tables
import numpy as np
import peers
import shapes
import torch
import triton_peers
from comparison import shapes_of
from problems import FUNCTIONS

# Short rows, sides that no tile divides, and rows that are cut into pieces.
MATRICES = [(300, 3), (37, 130), (2, 9001)]
AWKWARD = {
    "sum_rows": MATRICES,
    "transpose": [(300, 3), (3, 300), (67, 131)],
    "histogram_columns": [(700, 2, 5), (9, 7, 64), (600, 1, 300)],
    "argmax_rows": MATRICES,
    "normalize_rows": [*MATRICES, (1, 33_000)],
    "pairwise_distances": [(70, 131, 3), (5, 40, 70), (1, 1, 2)],
}


class Peers(unittest.TestCase):
    def check(self, library):
        for name, function in FUNCTIONS.items():
            for shape in AWKWARD[name]:
                torch.compiler.reset()
                for kind in ("normal", "patches"):
                    problem = function.problem(shape, kind)
                    contenders = peers.by_library(np)[library](name, problem)
                    self.assertTrue(contenders)
                    for index, each in enumerate(contenders):
                        with self.subTest(name, shape=shape, data=kind, peer=each.name, at=index):
                            self.assertEqual(each.name.split()[0], library)
                            # Flat patches cancel digits, above all in a matrix product.
                            is_product = each.name.endswith(("product", "PyTorch cdist"))
                            most = 1e-5 if kind == "normal" else 1e-3 if is_product else 1e-4
                            self.assertLessEqual(
                                contest.error_of(each, problem), min(most, function.most_error)
                            )

    def test_pytorch(self):
        self.check("PyTorch")

    def test_a_call_that_jax_is_slow_to_compile_is_left_out_and_waited_for_once(self):
        release, calls = threading.Event(), []
        self.addCleanup(release.set)
        stuck = contest.Contender("JAX stuck", lambda: (calls.append(1), release.wait()))
        with mock.patch.object(peers, "JAX_COMPILE_SECONDS", 0.5):
            verdicts = [peers.compiles_in_time("sum_rows", (2, 3), stuck) for _ in range(2)]
        self.assertEqual((verdicts, calls), ([False, False], [1]))

    def test_each_compiled_call_is_one_graph(self):
        # Compiling for the CPU would take minutes, and says nothing about the code for a GPU.
        with torch.compiler.set_stance(force_backend="aot_eager"):
            self.check("torch.compile")

    def test_every_candidate_in_triton(self):
        self.check("Triton")

    def test_jax(self):
        self.check("JAX")

    def test_cupys_calls_in_numpy(self):
        self.check("CuPy")

    def test_the_tables_know_every_library(self):
        self.assertEqual(list(peers.by_library(np)), list(library_tables.LIBRARIES))

    def test_triton_has_a_choice_of_tiles_at_every_named_shape(self):
        with torch.device("meta"):
            for name, ways in triton_peers.WAYS.items():
                for shape in shapes.NAMED[name]:
                    problem = support.without_values(name, shape)
                    for way in ways.values():
                        self.assertGreaterEqual(len(list(way(problem))), 2, (name, shape))


class Problems(unittest.TestCase):
    def test_the_answers_are_numpys(self):
        def posed(name, *shape):
            problem = FUNCTIONS[name].problem(shape, "patches")
            return *(each.numpy() for each in problem.inputs), problem.answer.numpy()

        matrix, answer = posed("argmax_rows", 200, 9)
        self.assertTrue(((matrix == matrix.max(1, keepdims=True)).sum(1) > 1).any(), "no ties")
        np.testing.assert_array_equal(answer, matrix.argmax(1))
        weights, bins, answer = posed("histogram_columns", 50, 3, 7)
        np.testing.assert_allclose(answer, [np.bincount(*each, 7) for each in zip(bins, weights)])

    def test_over_a_hundred_shapes_are_seeded_and_none_is_too_large(self):
        seeded = [
            (name, shape)
            for name in FUNCTIONS
            for shape, source in shapes_of(name).items()
            if source == library_tables.SEEDED
        ]
        self.assertGreaterEqual(len(seeded), 100)
        with torch.device("meta"):
            sizes = [support.without_values(*each).moved_bytes() for each in seeded]
        self.assertLess(max(sizes), 2**30)
        self.assertGreater(max(sizes) / min(sizes), 1000)

    def test_a_row_of_128_is_a_patch_of_8_by_16(self):
        windows = data.photograph().unfold(0, 8, 1).unfold(1, 16, 1)
        for row in data.patches(3, 128):
            self.assertTrue((windows == row.view(8, 16)).all(3).all(2).any())

    def test_outliers_are_few_and_skewed_bins_are_skewed(self):
        torch.manual_seed(1)
        far = data.outliers(100, 400).mean(1) > 4
        self.assertEqual(far.tolist(), [True] * 3 + [False] * 97)
        shares = data.skewed_bins(1, 100_000, 255)[0].bincount() / 100_000
        self.assertAlmostEqual(float(shares[0]), 1 / math.log2(256), delta=0.01)

    def test_every_bin_is_in_range(self):
        torch.manual_seed(1)
        for kind, make in data.BINS.items():
            for count in (2, 20, 65_536):
                bins = make(3, 300_000, count)
                self.assertTrue(0 <= bins.min() < bins.max() < count, (kind, count))


if __name__ == "__main__":
    unittest.main()
