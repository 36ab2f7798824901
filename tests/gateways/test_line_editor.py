import pytest
import wcwidth
from hypothesis import given, settings
from hypothesis import strategies as st

from gamenight.gateways.shell.line_editor import Key, LineEditor


def fed(editor, data):
    lines = []
    for each in editor.feed(data):
        editor.press(each) if isinstance(each, Key) else lines.append(each)
    return lines


def typed(data, editor=None):
    """A byte at a time, as Windows telnet sends them."""
    editor = editor or LineEditor()
    return [line for byte in data for line in fed(editor, bytes([byte]))]


@pytest.mark.parametrize("end", [b"\r\n", b"\r\0", b"\n", b"\r", b"\r\0\n"])
def test_line_ends(end):
    data = b"one" + end + end + b"two" + end
    assert typed(data) == fed(LineEditor(), data) == ["one", "", "two"]


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ("Zoë 美咲".encode(), "Zoë 美咲"),
        ("Zoë!".encode("cp1252"), "Zoë!"),
        ("美咲\b\x7f\bab".encode(), "ab"),
        ("e\u0308\x7fx".encode(), "x"),
        (b"ac\x1b[Db\x1b[Cd", "abcd"),
        (b"xbc\x1bOH\x1b[3~a\x05d", "abcd"),
        (b"say one two\x17three", "say one three"),
        (b"oops\x15fine", "fine"),
        (b"\x1b[31mred\x1b]0;title\x07\x1b]2;x\x1b\\\x1bc!", "red!"),
        (b"unfinished\x1b[", "unfinished"),
    ],
)
def test_editing(keys, line):
    assert typed(keys + b"\r\n") == [line]


def test_history_and_completion():
    editor = LineEditor(lambda line: ["symbols"] if line == "play sy" else [])
    lines = typed(b"play sy\t\rwho\r\x1b[A\x1b[A\r", editor)
    assert lines == ["play symbols ", "who", "play symbols "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.binary(max_size=200) | st.text(max_size=100).map(str.encode))
def test_any_bytes_give_the_same_harmless_lines_however_they_are_split(data):
    editor = LineEditor()
    lines = fed(editor, data)
    assert lines == typed(data)
    assert not any(char < " " or "\x7f" <= char <= "\x9f" for char in "".join(lines))
    assert wcwidth.width("".join(editor.visible(20))) <= 20


def test_completion_does_not_make_a_line_longer_than_typing_can():
    [line] = LineEditor(lambda _: ["play"]).feed(b"\t" * 1000 + b"\n")
    assert line == "play " * 200
