"""Finds import cycles among each crate's modules and among the JavaScript modules.

Usage: python tests/python/import_graph.py [CHECKOUT]

A Rust file imports its child modules, and the file that defines each item that it names, whatever re-exports
lie between. Cycles are looked for between files, and between sibling modules taken with their descendants.
Code under `#[cfg(test)]` does not count.
"""

import os
import re
import sys
from collections import defaultdict
from pathlib import Path

RUST_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/
      | [bc]?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.[^']*|[^'\\])'
      | (?P<code> \w+ | :: | \S )""",
    re.S | re.X,
)
JS_COMMENT = re.compile(r"^\s*(//[^\n]*|/\*.*?\*/)", re.M | re.S)
JS_IMPORT = re.compile(r"""\b(?:from|import)\s*\(?\s*["']((?:\.{1,2}|#js)/[^"']+)["']""")
TEST_ONLY = ["#", "[", "cfg", "(", "test", ")", "]"]
ITEM_KEYWORDS = ("fn", "struct", "enum", "trait", "type", "const", "static")
NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def item_end(tokens, start):
    """The index after the item, field or statement that begins at `start`."""
    depth = 0
    ends = ";,}"
    for index in range(start, len(tokens)):
        token = tokens[index]
        depth += NESTING.get(token, 0)
        if depth == 0 and token in (*ITEM_KEYWORDS, "impl", "let"):
            ends = ";}"  # A comma here is between generic parameters.
        if depth < 0:
            return index
        if depth == 0 and token in ends:
            return index + 1
    return len(tokens)


def definitions(tokens):
    """Yields the names of the items among `tokens` that are inside no other item."""
    depth = 0
    for token, following in zip(tokens, tokens[1:]):
        depth += NESTING.get(token, 0)
        if depth == 0 and token in (*ITEM_KEYWORDS, "!"):  # The "!" is that of macro_rules.
            yield following


def use_tree(tokens, prefix=()):
    """Yields (name, path) for each leaf of the `use` tree at the front of `tokens`, which it consumes."""
    path = prefix
    while tokens and tokens[0] not in ("{", "}", ",", ";", "as"):
        token = tokens.pop(0)
        if token not in ("::", "$") and not (token == "self" and path):
            path += (token,)
    if tokens[:1] == ["{"]:
        while tokens.pop(0) != "}":
            if tokens[0] != "}":
                yield from use_tree(tokens, path)
    elif tokens[:1] == ["as"]:
        yield tokens[1], path
        del tokens[:2]
    elif path:
        yield path[-1], path


class Module:
    """A Rust module: its children, the names that its `use` lines bind, and every path that it mentions."""

    def __init__(self, file, folder, parent=None, tokens=None):
        self.file = file
        self.parent = parent
        self.children = {}
        self.bindings = {}
        self.globs = []
        self.paths = []
        if tokens is None:
            tokens = [
                match["code"] for match in RUST_TOKEN.finditer(file.read_text("utf-8")) if match["code"]
            ]
        self.tokens = tokens
        self.definitions = set(definitions(tokens))
        index = 0
        while index < len(tokens):
            index = self.read(index, folder)

    def read(self, index, folder):
        """Takes in what begins at `index`, and returns the index after it."""
        tokens = self.tokens
        if tokens[index : index + len(TEST_ONLY)] == TEST_ONLY:
            return item_end(tokens, index)
        if tokens[index] == "mod":
            name = tokens[index + 1]
            end = item_end(tokens, index)
            if tokens[index + 2] == "{":
                self.children[name] = Module(self.file, folder / name, self, tokens[index + 3 : end - 1])
            else:
                flat = folder / f"{name}.rs"
                self.children[name] = Module(
                    flat if flat.exists() else folder / name / "mod.rs", folder / name, self
                )
            return end
        if tokens[index] == "use" and tokens[index + 1] != "<":
            end = tokens.index(";", index)
            for name, path in use_tree(tokens[index + 1 : end]):
                self.paths.append(path)
                if name == "*":
                    self.globs.append(path[:-1])
                elif path != (name,):
                    self.bindings[name] = path
            return end
        end = index + 1
        while tokens[end : end + 1] == ["::"] and tokens[end + 1].isidentifier():
            end += 2
        if end > index + 1 and tokens[index - 1] != "::":
            self.paths.append(tuple(tokens[index:end:2]))
        return end

    def root(self):
        return self.parent.root() if self.parent else self

    def descendants(self):
        yield self
        for child in self.children.values():
            yield from child.descendants()

    def resolve(self, path, seen=()):
        """The module that is, or that defines, what `path` names here. None if that is outside the crate."""
        if not path:
            return self
        name, rest = path[0], path[1:]
        module = {"crate": self.root(), "super": self.parent, "self": self, **self.children}.get(name)
        if module:
            return module.resolve(rest, seen)
        if name == "*" or name in self.definitions:
            return self
        if (self, name) in seen:
            return None
        seen = (*seen, (self, name))
        if name in self.bindings:
            return self.resolve(self.bindings[name] + rest, seen)
        sources = filter(None, (self.resolve(glob, seen) for glob in self.globs))
        return next(filter(None, (source.resolve(path, seen) for source in sources)), None)

    def imports(self):
        """Each module that this one imports, with a path by which it does."""
        found = {child: f"mod {name}" for name, child in self.children.items()}
        for path in self.paths:
            found.setdefault(self.resolve(path), "::".join(path))
        return {module: why for module, why in found.items() if module and module.file != self.file}


def shortest_paths(graph, start):
    """For each node that `start` leads to, the nodes on a shortest way there, both ends included."""
    found = {}
    queue = [[start]]
    for path in queue:
        for node in graph.get(path[-1], {}):
            if node not in found:
                found[node] = [*path, node]
                queue.append(found[node])
    return found


def cycles(graph):
    """Yields each set of nodes that all lead to each other, with a description."""
    paths = {node: shortest_paths(graph, node) for node in graph}
    groups = {tuple(sorted(b for b in paths[a] if a in paths.get(b, ()))) for a in graph}
    for group in sorted(filter(None, groups)):
        loops = sorted((paths[node][node] for node in group), key=len)
        steps = dict.fromkeys(step for loop in loops for step in zip(loop, loop[1:]))
        lines = [f"    {a} imports {b} ({graph[a][b]})" for a, b in steps]
        yield group, "\n".join([f"a cycle among {len(group)} modules:", *lines])


def crate_graphs(root_file, checkout):
    """Yields the graph of a crate's files, and then one of each module's children."""
    modules = list(Module(root_file, root_file.parent).descendants())
    imports = {module: module.imports() for module in modules}

    def name(module):
        return module.file.relative_to(checkout).as_posix()

    files = defaultdict(dict)
    for module in modules:
        files[name(module)].update({name(target): why for target, why in imports[module].items()})
    yield files

    for parent in modules:
        owners = {
            module: name(child).removesuffix("mod.rs")
            for child in parent.children.values()
            for module in child.descendants()
        }
        siblings = defaultdict(dict)
        for module, owner in owners.items():
            for target, why in imports[module].items():
                if owners.get(target, owner) != owner:
                    siblings[owner].setdefault(owners[target], f"{why} in {name(module)}")
        yield siblings


def javascript_graph(files, checkout):
    graph = {}
    for file in files:
        name = file.relative_to(checkout)
        targets = JS_IMPORT.findall(JS_COMMENT.sub("", file.read_text("utf-8")))
        paths = {to: f"frontend/{to[1:]}" if to[0] == "#" else name.parent / to for to in targets}
        graph[name.as_posix()] = {Path(os.path.normpath(path)).as_posix(): to for to, path in paths.items()}
    return graph


def graphs(checkout):
    """Yields every graph that must have no cycle. Each maps a module to {imported module: reason}."""
    for package in ("agents", "crates/*", "tools/*"):
        for root in ("lib.rs", "main.rs", "bin/*.rs"):
            for root_file in sorted(checkout.glob(f"{package}/src/{root}")):
                yield from crate_graphs(root_file, checkout)
    yield javascript_graph(
        sorted([*checkout.glob("frontend/**/*.js"), *checkout.glob("crates/**/*.js")]), checkout
    )


def find_cycles(checkout):
    found = {}
    for graph in graphs(checkout):
        for group, description in cycles(graph):
            found.setdefault(group, description)
    return list(found.values())


if __name__ == "__main__":
    found = find_cycles(Path(sys.argv[1] if sys.argv[1:] else ".").resolve())
    print(*found, f"{len(found)} import cycles", sep="\n")
    sys.exit(bool(found))
