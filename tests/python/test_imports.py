"""No module imports, even indirectly, from one that imports it."""

import pytest
from import_graph import find_cycles, graphs
from support import ROOT

LIB = "mod a; mod b; pub use a::A; pub use b::B;"


def cycles_in(folder, files):
    for name, text in files.items():
        path = folder / ("frontend" if name.endswith(".js") else "crates/demo/src") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return find_cycles(folder)


def test_the_project_has_no_import_cycle():
    found = find_cycles(ROOT)
    assert not found, "\n".join(found)


def test_the_projects_own_imports_are_seen():
    edges = {(a, b) for graph in graphs(ROOT) for a in graph for b in graph[a]}
    assert ("crates/uttt-core/src/record.rs", "crates/uttt-core/src/scoresheet.rs") in edges
    assert any(a == "frontend/js/main.js" for a, _ in edges)


@pytest.mark.parametrize(
    "back",
    [
        "use crate::a::A;",
        "use crate::{A as Other, b::{self}};",
        "use super::a::*;",
        "fn f() { let _ = crate::A::new(); }",
        "mod inner { use super::super::A; }",
        "#[cfg(test)] mod tests; use crate::A;",
    ],
)
def test_a_cycle_between_two_files_is_found(tmp_path, back):
    files = {"lib.rs": LIB, "a.rs": "use crate::B; pub struct A;", "b.rs": f"pub struct B; {back}"}
    (cycle,) = cycles_in(tmp_path, files)
    assert "src/b.rs imports crates/demo/src/a.rs" in cycle


@pytest.mark.parametrize(
    "harmless",
    [
        "/// See [`crate::A`].",
        'const S: (char, &str) = (\'"\', r#"" crate::A"#);',
        "#[cfg(test)] mod tests { use crate::A; }",
        "#[cfg(test)] fn f<T, U>() -> crate::A {}",
        "use other::a::A;",
    ],
)
def test_comments_strings_tests_and_other_crates_do_not_count(tmp_path, harmless):
    files = {"lib.rs": LIB, "a.rs": "use crate::B; pub struct A;", "b.rs": f"pub struct B; {harmless}"}
    assert cycles_in(tmp_path, files) == []


def test_a_child_may_not_use_what_its_parent_defines(tmp_path):
    (cycle,) = cycles_in(tmp_path, {"lib.rs": "mod a; const N: u8 = 1;", "a.rs": "use super::N;"})
    assert "src/a.rs imports crates/demo/src/lib.rs" in cycle


def test_a_cycle_between_folders_is_found_where_no_file_is_in_one(tmp_path):
    files = {
        "lib.rs": "mod a; mod b;",
        "a/mod.rs": "pub mod high; pub mod low;",
        "a/high.rs": "use crate::b::B;",
        "a/low.rs": "pub struct Low;",
        "b.rs": "use crate::a::low::Low; pub struct B;",
    }
    (cycle,) = cycles_in(tmp_path, files)
    assert "src/a/ imports crates/demo/src/b.rs" in cycle


def test_a_cycle_of_javascript_modules_is_found(tmp_path):
    files = {
        "a.js": 'import {\n  b,\n} from "./lib/b.js";',
        "lib/b.js": 'export { b } from "../c.js";',
        "c.js": '/** @import { A } from "./a.js" */',
    }
    assert cycles_in(tmp_path, files) == []
    (cycle,) = cycles_in(tmp_path, {"c.js": 'await import("./a.js");'})
    assert "among 3 modules" in cycle
