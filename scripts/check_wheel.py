"""Checks that every program and library in a wheel starts on the systems that its name promises.

maturin checks the module, but not the command beside it. Usage: python scripts/check_wheel.py WHEEL...
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

# Every manylinux system has these.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|util|pthread|gcc_s)\.so\.\d|ld-linux.*")
# A new Windows has none of these.
VISUAL_C_RUNTIME = re.compile(rb"(?:vcruntime|msvcp)\d+\w*\.dll", re.IGNORECASE)


def glibc_faults(file: Path, promised: int) -> Iterator[str]:
    """``promised`` is the N of glibc 2.N."""
    words = ["readelf", "--wide", "--dynamic", "--dyn-syms", str(file)]
    text = subprocess.check_output(words, text=True, env={**os.environ, "LC_ALL": "C"})
    for symbol, minor in re.findall(r"(\w+)@GLIBC_2\.(\d+)", text):
        if int(minor) > promised:
            yield f"needs {symbol} of glibc 2.{minor}, but the wheel promises 2.{promised}"
    for library in re.findall(r"\(NEEDED\).*\[(.*)\]", text):
        if not SYSTEM_LIBRARY.fullmatch(library):
            yield f"needs {library}"


def faults(wheel: Path) -> Iterator[str]:
    promised = min(map(int, re.findall(r"manylinux_2_(\d+)_", wheel.name)), default=None)
    with zipfile.ZipFile(wheel) as archive, tempfile.TemporaryDirectory() as scratch:
        for name in archive.namelist():
            content = archive.read(name)
            if content.startswith(b"\x7fELF") and promised is not None:
                file = Path(archive.extract(name, scratch))
                yield from (f"{name} {fault}" for fault in glibc_faults(file, promised))
            elif content.startswith(b"MZ") and (library := VISUAL_C_RUNTIME.search(content)):
                yield f"{name} needs {library[0].decode()}"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    found = [f"error: {wheel}: {fault}" for wheel in sys.argv[1:] for fault in faults(Path(wheel))]
    sys.exit("\n".join(found) or None)
