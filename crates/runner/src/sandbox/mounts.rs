//! Which files a bot sees.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mount {
    /// The host's file or folder, read-only.
    Shown,
    /// An empty folder.
    Hidden,
    /// A symbolic link to this path, whose own place decides whether it is seen.
    Link(PathBuf),
}

/// Paths that are shown or hidden, with all below them. The nearest one above a file decides, and by default
/// nothing is shown.
#[derive(Clone, Default)]
pub(super) struct Mounts(BTreeMap<PathBuf, Mount>);

impl Mounts {
    /// Shows `path` if it exists, also if it was hidden.
    pub fn show(&mut self, path: &Path) {
        let Ok(real) = path.canonicalize() else { return };
        // Programs look for it by the name that they know, which may lead through a link.
        if let Some(link) = path.ancestors().filter(|above| above.is_absolute() && above.is_symlink()).last()
            && let Ok(target) = link.canonicalize()
        {
            self.0.insert(link.to_owned(), Mount::Link(target));
        }
        self.0.insert(real, Mount::Shown);
    }

    /// Hides the folder `path`, unless just that one is shown.
    pub fn hide(&mut self, path: &Path) {
        if let Ok(real) = path.canonicalize() {
            self.0.entry(real).or_insert(Mount::Hidden);
        }
    }

    fn is_inside_shown(&self, path: &Path) -> bool {
        path.ancestors().skip(1).find_map(|above| self.0.get(above)) == Some(&Mount::Shown)
    }

    /// The arguments of `bwrap` that make this view. The map's order has each folder before its contents.
    pub fn arguments(&self) -> Vec<OsString> {
        let mut mounts: Vec<OsString> = Vec::new();
        let mut seals = Vec::new();
        for (path, mount) in &self.0 {
            match (mount, self.is_inside_shown(path)) {
                (Mount::Shown, false) => mounts.extend(["--ro-bind".into(), path.into(), path.into()]),
                (Mount::Link(target), false) => {
                    mounts.extend(["--symlink".into(), target.into(), path.into()])
                }
                (Mount::Hidden, true) => {
                    mounts.extend(["--tmpfs".into(), path.into()]);
                    seals.extend(["--remount-ro".into(), path.into()]);
                }
                _ => {}
            }
        }
        [mounts, seals].concat()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_path_above_decides() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for path in ["opt/class/ada/data", "opt/class/bob", "home/results"] {
            std::fs::create_dir_all(root.join(path)).unwrap();
        }
        std::os::unix::fs::symlink("opt", root.join("link")).unwrap();
        let mut view = Mounts::default();
        for path in ["opt/class", "opt/class/ada", "opt/class/bob", "home", "home/results", "none"] {
            view.hide(&root.join(path));
        }
        for path in ["link", "opt/class/ada", "opt/class/ada/data", "none"] {
            view.show(&root.join(path));
        }
        let arguments =
            view.arguments().join(" ".as_ref()).to_string_lossy().replace(root.to_str().unwrap(), "");
        assert_eq!(
            arguments,
            "--symlink /opt /link --ro-bind /opt /opt --tmpfs /opt/class --ro-bind /opt/class/ada /opt/class/ada \
             --remount-ro /opt/class"
        );
    }
}
