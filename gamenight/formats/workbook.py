"""Reads a sheet of an .xlsx, .xls or .ods workbook as rows of text."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from gamenight.errors import Invalid

from . import limits
from .cells import clean_cell
from .report import Report, error_at, quoted
from .rows import Row

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SAVE_AS = "save it as .xlsx or CSV"
_TOO_LARGE = "the sheet is too large; copy just the rows that you need to a new workbook"
_REFUSALS = {
    "locked": "the workbook has a password; save a copy without one",
    "damaged": f"this is a damaged workbook, or another kind of document or archive; {_SAVE_AS}",
    "large": _TOO_LARGE,
}


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def read_workbook(data: bytes, report: Report) -> list[Row]:
    """Return the rows of the sheet that the user chose, or else of the first that has any.

    A row's line is its number in the sheet. Raises `Invalid`.
    """
    _check_unpacked_size(data)
    found = _load(data, report.options.sheet)
    if "refusal" in found:
        raise error_at(1, _REFUSALS[found["refusal"]])
    report.layout.sheets, report.layout.sheet = found["sheets"], found["sheet"]
    names = {name: quoted(clean_cell(name, 1)) for name in found["sheets"]}
    if report.options.sheet and not found["sheet"]:
        wanted = quoted(clean_cell(report.options.sheet, 1))
        raise Invalid(f"there is no sheet {wanted}; there are {', '.join(names.values())}.")
    if not found["rows"]:
        raise error_at(1, "the sheet is empty")
    if len(names) > 1 and not report.options.sheet:
        read = names.pop(found["sheet"])
        report.warn(1, f"only the sheet {read} is read, and not {', '.join(names.values())}")
    for line, text in found["dates"]:
        report.warn(line, f"{quoted(text)} is a date or a time; if it was not, format it as text")
    rows = [Row(line, cells) for line, cells in found["rows"]]
    if wide := next((row for row in rows if len(row.cells) > limits.MAX_COLUMNS), None):
        raise error_at(wide.line, f"a row has at most {limits.MAX_COLUMNS} columns")
    return rows


def _check_unpacked_size(data: bytes) -> None:
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return  # an .xls, or damage, which calamine reports
    if size > limits.MAX_UNPACKED_BYTES:
        most = limits.MAX_UNPACKED_BYTES // 2**20
        raise error_at(1, f"the workbook unpacks to more than {most} MiB; save the sheet as CSV")


def _load(data: bytes, sheet: str) -> dict[str, Any]:
    """Run calamine in a process of its own.

    It allocates every cell up to the farthest that is filled, and aborts the process when it
    cannot. So a file of 2 KiB with one stray cell would otherwise take all memory, or the caller.
    """
    script = Path(__file__).with_name("workbook_main.py")
    arguments = json.dumps([sheet, limits.MAX_VALUES, limits.MAX_WORKBOOK_MEMORY_BYTES])
    try:
        done = subprocess.run(
            [sys.executable, "-P", script, arguments],
            input=data,
            capture_output=True,
            timeout=limits.MAX_WORKBOOK_S,
        )
    except subprocess.TimeoutExpired:
        raise error_at(1, _TOO_LARGE) from None
    if done.returncode == 1:  # an exception, which is our fault and not the file's
        raise RuntimeError(done.stderr.decode(errors="replace"))
    return {"refusal": "large"} if done.returncode else json.loads(done.stdout)
