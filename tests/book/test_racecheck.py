"""Racecheck leaves out kernels by parts of their names, and must watch all ours that can race."""

import re
import subprocess
import sys
import unittest
from itertools import groupby
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tools" / "book"))

import disassembly
import kernel_names
import records

BUILD = records.build_folder()
# A kernel's resources do not list dynamic shared memory, but its instructions show it.
SHARED_ACCESS = re.compile(r"\b(LDS|STS|ATOMS|LDSM|STSM|LDGSTS)\b")


def our_kernels():
    """Each mangled name, with its archive."""
    archives = [path for path in BUILD.glob("cases/*.a") if path.name != "libreferences.a"]
    for archive in [BUILD / "common/libharness.a", *archives]:
        if b".nv_fatbin" not in archive.read_bytes():
            continue
        listing = subprocess.check_output(["cuobjdump", "-res-usage", archive], text=True)
        for name in re.findall(r"Function (\S+):", listing):
            if not name.startswith("_ZN3cub"):
                yield name, archive


def reach_shared_memory(kernels):
    """Disassembling is slow, so only these kernels are."""
    for archive, group in groupby(kernels, key=lambda kernel: kernel[1]):
        names = {name for name, _ in group}
        command = ["cuobjdump", "-sass", "-fun", ",".join(names), archive]
        dump = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
        found = disassembly.KERNEL.findall(dump)
        assert {name for name, _ in found} == names, archive
        yield from (name for name, code in found if SHARED_ACCESS.search(code))


class Exclusions(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.kernels = list(our_kernels())

    def named(self, parts):
        return [kernel for kernel in self.kernels if any(part in kernel[0] for part in parts)]

    def test_a_tile_is_seen_to_be_in_shared_memory(self):
        self.assertTrue(list(reach_shared_memory(self.named(["transpose_quads"]))))

    def test_every_kernel_with_shared_memory_is_watched(self):
        unwatched = self.named(kernel_names.unwatched_by_racecheck())
        self.assertEqual(list(reach_shared_memory(unwatched)), [])

    def test_every_exclusion_names_a_kernel(self):
        self.assertEqual(
            [p for p in kernel_names.without_shared_memory() if not self.named([p])], []
        )


if __name__ == "__main__":
    unittest.main()
