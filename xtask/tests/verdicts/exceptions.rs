//! An exception on ordinary input is a finding.

use super::subjects::ranges;
use crate::support::folder::{Folder, check, lines};

#[test]
fn an_exception_before_the_first_record_is_no_refusal() {
    check(&ranges("throws-at-buffer-edge@4096"), "--corpus text/buffer-edges").finds("error");
}

#[test]
fn crlf_is_ordinary_input() {
    check(&ranges("throws-on-crlf"), "--corpus csv").finds("error");
}

/// A large file is cut inside windows. Only the read of a whole window is long enough to make this reader throw.
#[test]
fn an_exception_in_the_read_of_a_window_is_not_dropped() {
    let folder = Folder::with("large.txt", lines(343, 2000));
    folder.check(&ranges("throws-on-long-inner-ranges@150000"), "--file large.txt --sweep landmarks").finds("error");
}
