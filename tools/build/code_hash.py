"""A hash of all the code that decides a case's times. Comments and layout do not count."""

import hashlib
import re
from pathlib import Path

from cpp_text import tokens

CODE_SUFFIXES = {".cu", ".cuh", ".cpp", ".hpp"}
NOT_MEASURED = re.compile(r"(.*_)?test|access|mine")


def included_by(path: Path, common: Path) -> list[Path]:
    """What a file takes from beside itself and from common/gpu. The harness only times it."""
    words = tokens(path)
    names = [name.strip('"') for before, name in zip(words, words[1:]) if before == "include"]
    found = []
    for name in names:
        found += [path.parent / name, path.parent / "include" / name]
        if name.startswith("casebook/gpu/"):
            found += [common / "include" / name, common / "gpu" / f"{Path(name).stem}.cpp"]
        elif name == "casebook/kernel.hpp" or name.startswith("casebook/device_"):
            found.append(common / "include" / name)
    return [each for each in found if each.is_file()]


def code_files(folder: Path) -> list[Path]:
    common = folder.parents[1] / "common"
    waiting = [common / "harness/floor.cu"] + [
        path
        for path in folder.iterdir()
        if path.suffix in CODE_SUFFIXES and not NOT_MEASURED.fullmatch(path.stem)
    ]
    files = {folder / "meson.build"}
    while waiting:
        if (path := waiting.pop()) not in files:
            files.add(path)
            waiting += included_by(path, common)
    return sorted(files)


def code_hash(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in code_files(folder):
        digest.update("\0".join([path.name, *tokens(path), ""]).encode())
    return digest.hexdigest()[:16]
