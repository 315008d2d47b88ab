"""The notebook's cells parse, and what they name exists."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CASEBOOK_BUILD", ROOT / "build")).resolve()
NVCC = os.environ.get("NVCC", "nvcc").split()
CELLS = json.loads((ROOT / "docs/examples/first-steps.ipynb").read_bytes())["cells"]
SOURCES = {cell["id"]: "".join(cell["source"]) for cell in CELLS}
CODE = [SOURCES[cell["id"]] for cell in CELLS if cell["cell_type"] == "code"]
SHELL_LINE = re.compile(r"(?m)^( *)!(.*)")
PYTHON = SHELL_LINE.sub(r"\1pass", "\n".join(code for code in CODE if not code.startswith("%%")))
VARIABLES = {
    each.targets[0].id: ast.literal_eval(each.value)
    for each in ast.parse(PYTHON).body
    if isinstance(each, ast.Assign)
}
COMMANDS = [
    shlex.split(line.format_map(VARIABLES)) for _, line in SHELL_LINE.findall("\n".join(CODE))
]


def arguments_after(*start):
    """Of each command that has these words, of which there must be one."""
    found = [
        words[place + len(start) :]
        for words in COMMANDS
        for place in range(len(words))
        if tuple(words[place : place + len(start)]) == start
    ]
    assert found, f"No cell runs {start}."
    return found


class Notebook(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def run_here(self, *command, **variables):
        environment = {**os.environ, "CUDA_VISIBLE_DEVICES": "", **variables}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def test_it_stores_no_output(self):
        self.assertEqual([cell["id"] for cell in CELLS if cell.get("outputs")], [])

    def test_every_path_exists(self):
        paths = re.findall(r"(?<![/\w])(?:cases|docs|tools)/[\w/.-]+", "\n".join(SOURCES.values()))
        missing = {path for path in paths if not (ROOT / path).exists()}
        self.assertIn("docs/examples/slow-program/brighten.cu", paths)
        self.assertLessEqual(missing, {"cases/row-sums/mine.cu"})

    def test_setup_takes_each_command_and_builds_where_the_notebook_looks(self):
        for name in ("tools/setup", "pixi.toml", "docs/reading-order.json"):
            (self.folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)
        pixi = self.folder / "pixi"
        pixi.write_text('#!/bin/sh\necho "$CASEBOOK_BUILD"\n')
        pixi.chmod(0o755)
        for arguments in arguments_after("tools/setup"):
            with self.subTest(arguments):
                path = f"{self.folder}:{os.environ['PATH']}"
                done = self.run_here("tools/setup", *arguments, PATH=path)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertIn(str(self.folder / VARIABLES["BUILD"]), done.stdout.split())

    def test_every_target_is_one_of_the_build(self):
        targets = json.loads((BUILD / "meson-info/intro-targets.json").read_bytes())
        (wanted,) = arguments_after("meson", "compile", "-C", VARIABLES["BUILD"])
        self.assertLessEqual({name.split(":")[0] for name in wanted}, {t["name"] for t in targets})
        # A bundle lies elsewhere than the build that these paths are of.
        files = [Path(name) for target in targets for name in target["filename"]]
        for program, *_ in COMMANDS:
            if program.startswith(VARIABLES["BUILD"]):
                within = str(Path(program).relative_to(VARIABLES["BUILD"]))
                self.assertTrue(any(path.match(within) for path in files), within)

    def test_every_casebook_command_parses(self):
        for arguments in arguments_after(VARIABLES["BUILD"] + "/tools/casebook"):
            with self.subTest(arguments):
                done = self.run_here(
                    BUILD / "tools/casebook", *arguments, XDG_STATE_HOME=str(self.folder)
                )
                # The programs are not built, which is found only after parsing.
                self.assertTrue(done.returncode != 2 or "No such file" in done.stderr, done.stderr)

    def test_the_kernel_is_the_exercises_original_and_compiles(self):
        ((case,),) = arguments_after("tools/exercise")
        folder = ROOT / "cases" / case
        magic, code = SOURCES["kernel"].split("\n", 1)
        self.assertEqual(magic, f"%%writefile cases/{case}/mine.cu")
        original = (folder / "original.cu").read_text(encoding="utf-8")
        kernel = re.search(r"(?s)// \[kernel\]\n(.*?)// \[/kernel\]", original)[1]
        self.assertIn(kernel.replace("_original", "_mine"), code)
        (self.folder / "mine.cu").write_text(code, encoding="utf-8")
        includes = [f"-I{folder}", f"-I{ROOT}/common/include"]
        done = self.run_here(*NVCC, "-std=c++20", "-arch=sm_75", *includes, "-ptx", "mine.cu")
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
