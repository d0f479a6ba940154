import splitcheck
from log_reader import read_range


def test_each_line_is_read_once() -> None:
    splitcheck.assert_exactly_once(read_range, corpus="text")
