//! Processes as `/proc` shows them. One that has gone, or belongs to another user, gives `None`.

use std::{fs, net::SocketAddr, os::unix::fs::MetadataExt, time::Duration};

use nix::{libc, time::ClockId, unistd::Pid};
use procfs::process::{FDTarget, Process, Stat, Syscall};

use super::types::{Activity, Memory, Thread};

fn open(process: u32) -> Option<Process> {
    Process::new(process.cast_signed()).ok()
}

fn stat(process: u32) -> Option<Stat> {
    open(process)?.stat().ok()
}

pub(crate) fn process_ids() -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub(crate) fn parent(process: u32) -> Option<u32> {
    Some(stat(process)?.ppid.cast_unsigned())
}

/// The CPU time of all its threads.
pub(crate) fn own_cpu(process: u32) -> Option<Duration> {
    Some(ClockId::pid_cpu_clock_id(Pid::from_raw(process.cast_signed())).ok()?.now().ok()?.into())
}

/// The CPU time of its children that have ended.
pub(crate) fn children_cpu(process: u32) -> Option<Duration> {
    let stat = stat(process)?;
    let ticks = (stat.cutime + stat.cstime).unsigned_abs();
    Some(Duration::from_millis(ticks * 1000 / procfs::ticks_per_second()))
}

pub(crate) fn memory(process: u32) -> Option<Memory> {
    let process = open(process)?;
    let of_status =
        |status: procfs::process::Status| Some(Memory { now_kb: status.vmrss?, peak_kb: status.vmhwm? });
    // A process can give itself a name that `status` cannot be parsed with, or end its first thread.
    process.status().ok().and_then(of_status).or_else(|| {
        let pages = process.tasks().ok()?.flatten().filter_map(|task| Some(task.stat().ok()?.rss)).max()?;
        let now_kb = pages * procfs::page_size() / 1024;
        Some(Memory { now_kb, peak_kb: now_kb })
    })
}

/// Its resident memory, with each shared page divided among those that share it. This is slow to read.
pub(crate) fn proportional_kb(process: u32) -> Option<u64> {
    let rollup = open(process)?.smaps_rollup().ok()?.memory_map_rollup;
    Some(rollup.iter().next()?.extension.map.get("Pss")? / 1024)
}

fn runs(stat: &Stat) -> bool {
    matches!(stat.state, 'R' | 'D')
}

/// What `processes` are doing, if any is left. `pipe` is the inode of a pipe that one of them may wait for.
pub(crate) fn activity(processes: &[u32], pipe: Option<u64>) -> Option<Activity> {
    let mut activity = None::<Activity>;
    for process in processes.iter().copied().filter_map(open) {
        let activity = activity.get_or_insert_default();
        for task in process.tasks().into_iter().flatten().flatten() {
            if task.stat().is_ok_and(|stat| runs(&stat)) {
                activity.is_running = true;
                continue;
            }
            match task.syscall() {
                Ok(Syscall::Blocked { syscall_number, argument_registers: [first, ..], .. }) => {
                    let call = syscall_number as libc::c_long;
                    if matches!(call, libc::SYS_nanosleep | libc::SYS_clock_nanosleep) {
                        activity.is_sleeping = true;
                    } else if pipe.is_some_and(|pipe| waits_for(&process, call, first, pipe)) {
                        activity.reader =
                            Some(Thread { process: task.pid.cast_unsigned(), id: task.tid.cast_unsigned() });
                    }
                }
                Ok(Syscall::Running) => activity.is_running = true,
                _ => {}
            }
        }
    }
    activity
}

/// Whether a system call with this first argument waits for `pipe`, by reading it or through epoll.
fn waits_for(process: &Process, call: libc::c_long, argument: u64, pipe: u64) -> bool {
    let Ok(descriptor) = i32::try_from(argument) else { return false };
    if matches!(call, libc::SYS_read | libc::SYS_readv) {
        return process
            .fd_from_fd(descriptor)
            .is_ok_and(|open| matches!(open.target, FDTarget::Pipe(inode) if inode == pipe));
    }
    let watched = format!(" ino:{pipe:x} ");
    fs::read_to_string(format!("/proc/{}/fdinfo/{descriptor}", process.pid))
        .is_ok_and(|info| info.contains(&watched))
}

pub(crate) fn is_running(thread: Thread) -> bool {
    let task = open(thread.process).and_then(|process| process.task_from_tid(thread.id.cast_signed()).ok());
    task.is_some_and(|task| task.stat().is_ok_and(|stat| runs(&stat)))
}

/// The inode of the socket on this machine that is connected from `address` to `server_port`.
pub(crate) fn client_socket(address: SocketAddr, server_port: u16) -> Option<u64> {
    let mut sockets =
        [procfs::net::tcp, procfs::net::tcp6].into_iter().flat_map(|table| table().unwrap_or_default());
    let found = sockets.find(|socket| {
        let local = SocketAddr::new(socket.local_address.ip().to_canonical(), socket.local_address.port());
        local == address && socket.remote_address.port() == server_port && socket.inode != 0
    });
    found.map(|socket| socket.inode)
}

pub(crate) fn has_socket(process: u32, inode: u64) -> bool {
    let mut descriptors = open(process).and_then(|process| process.fd().ok()).into_iter().flatten().flatten();
    descriptors.any(|open| matches!(open.target, FDTarget::Socket(found) if found == inode))
}

/// Whether it has the file with this device and inode open.
pub(crate) fn has_file(process: u32, file: (u64, u64)) -> Option<bool> {
    let mut open = fs::read_dir(format!("/proc/{process}/fd")).ok()?.flatten();
    Some(open.any(|link| fs::metadata(link.path()).is_ok_and(|found| (found.dev(), found.ino()) == file)))
}
