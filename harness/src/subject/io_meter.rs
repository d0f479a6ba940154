//! How many bytes a reader takes from files that it opens itself. That count, and no clock, tells a
//! reader that seeks to its range in a sparse file from one that crosses the hole.

/// The bytes that this thread has read, where the system counts them.
pub(crate) fn of_this_thread() -> Option<u64> {
    bytes_read("thread-self")
}

/// The same for the processes of a group, and for those that they have waited for.
pub(crate) fn of_group(group: u32) -> Option<u64> {
    let is_member = |process: &String| {
        let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
        // The command's name, in brackets, is followed by its state, its parent and its group.
        status.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(2)?.parse().ok()) == Some(group)
    };
    let names = std::fs::read_dir("/proc").ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    names
        .filter(|name| name.parse::<u32>().is_ok())
        .filter(is_member)
        .filter_map(|name| bytes_read(&name))
        .reduce(|a, b| a + b)
}

fn bytes_read(process: &str) -> Option<u64> {
    parse(&std::fs::read_to_string(format!("/proc/{process}/io")).ok()?)
}

/// Finds the count in text that holds a process's `io` file.
pub(crate) fn parse(counts: &str) -> Option<u64> {
    counts.lines().find_map(|line| line.strip_prefix("rchar: ")?.parse().ok())
}
