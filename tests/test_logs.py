import json
import logging

import pytest

from gamenight.runtime.logs import LineFormatter


def record_of_a_failure():
    hand = "queen of spades"
    try:
        try:
            {}[hand]
        except KeyError as cause:
            raise ValueError(hand) from cause
    except ValueError as error:
        failure = (ValueError, error, error.__traceback__)
    arguments = ("ABCDEFGH", "two\nlines\x1b[2J")
    return logging.LogRecord("x", logging.ERROR, "", 0, "table %s: %s", arguments, failure)


@pytest.mark.parametrize("as_json", [False, True])
def test_a_failure_is_one_line_with_its_frames_and_without_its_message(as_json):
    line = LineFormatter("engine", as_json).format(record_of_a_failure())
    assert line.isprintable() and "queen" not in line
    for part in ("engine", "ABCDEFGH", "ValueError at", "after KeyError", "record_of_a_failure"):
        assert part in line


def test_json_has_the_table_as_a_field():
    fields = json.loads(LineFormatter("engine", True).format(record_of_a_failure()))
    assert (fields["table"], fields["message"]) == ("ABCDEFGH", "two\nlines\x1b[2J")
