//! Puts the `uttt` command where the wheel takes it from.
//!
//! The command must be a program of its own, since the arena starts it again as each bot's supervisor and inside
//! each sandbox. maturin builds either a module or a program, but it packs what a build script leaves.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    pyo3_build_config::add_extension_module_link_args();
    println!("cargo::rerun-if-env-changed=UTTT_PREBUILT");
    if !cfg!(feature = "command") {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let file = if env::var_os("CARGO_CFG_WINDOWS").is_some() { "uttt.exe" } else { "uttt" };
    let program = match env::var_os("UTTT_PREBUILT") {
        Some(prebuilt) => PathBuf::from(prebuilt),
        None => build(&out.join("target"))?.join(file),
    };
    println!("cargo::rerun-if-changed={}", program.display());
    // pip installs the files of this folder beside `python`.
    let scripts = out.join(concat!("uttt_arena-", env!("CARGO_PKG_VERSION"), ".data/scripts"));
    fs::create_dir_all(&scripts)?;
    fs::copy(&program, scripts.join(file)).map_err(|error| format!("{}: {error}", program.display()))?;
    Ok(())
}

/// Builds the command, and returns its folder. The outer cargo has locked the usual target folder.
fn build(target_dir: &Path) -> Result<PathBuf> {
    for source in ["..", "../../agents", "../../frontend", "../../Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let target = env::var("TARGET")?;
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["build", "--release", "--locked", "--package", "uttt", "--target", &target]);
    cargo.arg("--target-dir").arg(target_dir).env("CARGO_PROFILE_RELEASE_STRIP", "true");
    if !cargo.status()?.success() {
        return Err("the uttt command could not be built".into());
    }
    Ok(target_dir.join(target).join("release"))
}
