//! How many bytes a reader takes from files that it opens itself. That count, and no clock, tells a
//! reader that seeks to its range in a sparse file from one that crosses the hole.

/// The bytes that this thread has read, where the system counts them.
pub(crate) fn of_this_thread() -> Option<u64> {
    bytes_read("thread-self")
}

/// The same for a process, by its name under `/proc`.
pub fn bytes_read(process: &str) -> Option<u64> {
    parse(&std::fs::read_to_string(format!("/proc/{process}/io")).ok()?)
}

/// Finds the count in text that holds a process's `io` file.
pub fn parse(counts: &str) -> Option<u64> {
    counts.lines().find_map(|line| line.strip_prefix("rchar: ")?.parse().ok())
}
