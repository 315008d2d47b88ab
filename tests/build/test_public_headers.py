"""A user's kernel may include the installed headers without the book's own flags for nvcc."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

INCLUDE = Path(__file__).parents[2] / "common/include"
KERNEL = "__global__ void add(float* value) { *value = casebook::block_sum<96>(*value); }\n"


class PublicHeaders(unittest.TestCase):
    def test_the_device_headers_need_only_cpp20(self):
        headers = sorted(path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.cuh"))
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "kernel.cu")
            source.write_text("".join(f'#include "{each}"\n' for each in headers) + KERNEL)
            command = [*os.environ["NVCC"].split(), "-std=c++20", "-arch=sm_75", f"-I{INCLUDE}"]
            done = subprocess.run(
                [*command, "-c", source], cwd=folder, capture_output=True, text=True, check=False
            )
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
