//! Other processes, as Linux shows them in `/proc`. Elsewhere none are seen.

use std::{fs, path::Path};

/// The state and the parent of the process or thread at `path`.
fn stat(path: &Path) -> Option<(char, u32)> {
    let stat = fs::read(path.join("stat")).ok()?;
    // The name before them is in brackets, and may hold anything.
    let text = String::from_utf8_lossy(&stat);
    let mut fields = text.rsplit_once(')')?.1.split_whitespace();
    Some((fields.next()?.chars().next()?, fields.next()?.parse().ok()?))
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The children of `root`, their children, and so on.
pub(super) fn descendants(root: u32) -> Vec<u32> {
    let with_parent =
        |entry: fs::DirEntry| Some((entry.file_name().to_str()?.parse().ok()?, stat(&entry.path())?.1));
    let mut others: Vec<(u32, u32)> = entries("/proc").filter_map(with_parent).collect();
    let mut tree = vec![root];
    let mut next = 0;
    while let Some(&member) = tree.get(next) {
        tree.extend(others.extract_if(.., |(_, parent)| *parent == member).map(|(child, _)| child));
        next += 1;
    }
    tree.split_off(1)
}

/// `root` and its descendants, if it has any and every thread of theirs is waiting for something.
pub(super) fn sleeping_tree(root: u32) -> Option<Vec<u32>> {
    let sleeps = |process: &u32| {
        let mut threads = entries(format!("/proc/{process}/task")).peekable();
        threads.peek().is_some() && threads.all(|thread| matches!(stat(&thread.path()), Some(('S', _))))
    };
    let tree = [vec![root], descendants(root)].concat();
    (tree.len() > 1 && tree.iter().all(sleeps)).then_some(tree)
}
