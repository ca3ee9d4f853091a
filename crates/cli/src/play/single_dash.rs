//! `uttt play -p1 random`: long flags with one dash, which clap would read as a run of short ones.

use std::ffi::OsString;

/// The command line, with a second dash on each flag of `command` that has only one.
pub fn add_dashes(mut command: clap::Command, args: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut args: Vec<_> = args.collect();
    if args.get(1).is_none_or(|name| name != command.get_name()) {
        return args;
    }
    command.build();
    let mut rest = args.iter_mut().skip(2);
    while let Some(arg) = rest.next() {
        let text = arg.to_string_lossy().into_owned();
        let Some(bare) = text.strip_prefix("--").or(text.strip_prefix('-')) else { continue };
        let name = bare.split('=').next();
        let Some(flag) = command.get_arguments().find(|flag| flag.get_long() == name) else { continue };
        if !text.starts_with("--") {
            *arg = [OsString::from("-"), arg.clone()].into_iter().collect();
        }
        if flag.get_action().takes_values() && !bare.contains('=') {
            rest.next();
        }
    }
    args
}
