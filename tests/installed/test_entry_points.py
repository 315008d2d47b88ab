"""The installed library, called with a plain compiler through its headers."""

import os
import shlex
from pathlib import Path

import support
from support import run


class EntryPoints(support.OutsideTest):
    def test_a_plain_compiler_links_every_entry_point(self):
        finder = support.install_build(self.work)
        compiler = shlex.split(os.environ.get("CXX", "c++"))
        flags = run("pkg-config", "--cflags", "--libs", "casebook", env=finder).stdout
        source, program = Path(__file__).with_name("entry_points.cpp"), self.work / "program"
        run(*compiler, "-std=c++20", source, "-o", program, *shlex.split(flags))
        self.assertEqual(
            [line.split(":")[0] for line in run(program).stdout.splitlines()],
            [
                "gather_windows",
                "delta_modulate",
                "expand_masks",
                "scan_lines",
                "FirFilter",
                "sum_rows",
                "transpose",
                "histogram_columns",
                "argmax_rows",
                "ArgmaxPlan",
                "normalize_rows",
                "pairwise_distances",
            ],
        )
