"""scripts/check_wheel.py, which scripts/test runs on the wheel that it builds."""

import subprocess
import sys
import zipfile

import pytest
from support import ROOT

import uttt


def check(tag, content):
    with zipfile.ZipFile(name := f"a-1-cp39-abi3-{tag}.whl", "w") as wheel:
        wheel.writestr("a-1.data/scripts/a", content)
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/check_wheel.py", name], capture_output=True, text=True
    )
    assert done.returncode == bool(done.stderr)
    return done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a program for Linux")
def test_a_program_that_needs_a_newer_glibc_than_the_tag_is_named():
    with open(uttt._native.__file__, "rb") as module:
        content = module.read()
    assert "scripts/a needs memcpy of glibc 2." in check(
        "manylinux_2_5_x86_64.manylinux_2_99_x86_64", content
    )
    assert check("manylinux_2_99_x86_64", content) == ""


def test_a_program_that_needs_the_runtime_of_visual_c_is_named():
    assert "scripts/a needs VCRUNTIME140.dll" in check("win_amd64", b"MZ\0KERNEL32.dll\0VCRUNTIME140.dll\0")
    assert check("win_amd64", b"MZ\0KERNEL32.dll\0") == ""
