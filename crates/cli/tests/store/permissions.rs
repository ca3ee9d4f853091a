//! Files and folders that may not be written.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    process::{Command, Output},
};

use crate::support::{Folder, RECORDS, records};

const NOBODY: u32 = 65534;

fn chmod(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

/// Runs `uttt` as a user whom permissions bind. Root runs a copy as nobody, who may not reach the build's folder.
fn unprivileged(folder: &Folder) -> impl Fn(&[&str]) -> Output {
    let home = Folder::empty();
    chmod(&home, "", 0o755);
    let copy = Command::new("cp").arg(env!("CARGO_BIN_EXE_uttt")).arg(home.path("uttt")).status();
    assert!(copy.unwrap().success());
    chmod(&home, "uttt", 0o755);
    let is_root = fs::metadata(home.path("")).unwrap().uid() == 0;
    move |args| {
        let mut command = Command::new(home.path("uttt"));
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(args).current_dir(folder.path("")).output().unwrap()
    }
}

#[test]
fn a_write_protected_database_is_refused_even_to_root() {
    let folder = Folder::with(records());
    chmod(&folder, "games.db", 0o444);
    assert!(folder.fails("serve --listen 127.0.0.1:0").contains("games.db is read-only"));
    assert_eq!(folder.ok("export"), RECORDS);
    assert_eq!(folder.names(), ["games.db"]);
}

#[test]
fn in_a_read_only_folder_export_reads_and_the_server_refuses() {
    let folder = Folder::with(records());
    let backup = "copy #1?%20+.db";
    store::backup(&folder.path("games.db"), &folder.path(backup)).unwrap();
    let uttt = unprivileged(&folder);
    chmod(&folder, "", 0o555);
    for (name, mode) in
        [("games.db", 0o444), ("games.db", 0o644), ("games.db", 0o666), (backup, 0o444), (backup, 0o666)]
    {
        chmod(&folder, name, mode);
        let export = uttt(&["export", "--db", name]);
        assert!(
            export.status.success() && export.stdout == RECORDS.as_bytes(),
            "{name} {mode:o}: {export:?}"
        );
        let serve = uttt(&["serve", "--listen", "127.0.0.1:0", "--db", name]);
        assert!(
            String::from_utf8_lossy(&serve.stderr).contains("is read-only"),
            "{name} {mode:o}: {serve:?}"
        );
    }
    chmod(&folder, "", 0o755);
}
