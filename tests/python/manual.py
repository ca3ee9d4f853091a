"""The manual's pages, and the examples on them."""

import re
import shlex
import textwrap

from support import ROOT

PAGES = [
    "README.md",
    *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md")),
]
FENCE = re.compile(r"^ *```(\S*)\n(.*?)^ *```$", re.M | re.S)


def read(page):
    return (ROOT / page).read_text("utf-8")


def prose(page):
    return FENCE.sub("", read(page))


def blocks(page, *languages):
    return [textwrap.dedent(code) for language, code in FENCE.findall(read(page)) if language in languages]


def uses_the_package(program):
    return bool(re.search(r"^(?:import|from) uttt\b", program, re.M))


def command_lines(page):
    """The lines of the shell blocks, and those that a transcript shows being typed."""
    scripts = "".join(blocks(page, "sh", "bash")).replace("\\\n", "")
    return scripts.splitlines() + re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.M)


def uttt_arguments(line):
    """What a command line passes to `uttt`, also through cargo or a container, or None if it runs none."""
    words = shlex.split(line, comments=True)
    if words[:4] == ["cargo", "run", "--release", "--"]:
        words = ["uttt", *words[4:]]
    if words[:1] != ["uttt"] and words[:2] not in (["docker", "run"], ["docker", "compose"]):
        return None
    if "uttt" not in words:
        return None
    end = words.index(">") if ">" in words else len(words)
    return words[words.index("uttt") + 1 : end]
