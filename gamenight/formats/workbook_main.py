"""The process that `workbook.py` starts: a workbook comes in, and a sheet goes out as JSON.

It is run as a script and imports nothing of gamenight, so that it starts quickly.
"""

import datetime
import io
import json
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum


def main() -> None:
    wanted, max_cells, max_memory_bytes = json.loads(sys.argv[1])
    data = sys.stdin.buffer.read()
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (max_memory_bytes, max_memory_bytes))
    try:
        answer = json.dumps(
            _read(CalamineWorkbook.from_filelike(io.BytesIO(data)), wanted, max_cells)
        )
    except PasswordError:
        answer = '{"refusal": "locked"}'
    except MemoryError:
        answer = '{"refusal": "large"}'
    except BaseException as error:  # some damage makes calamine panic, which is no `Exception`
        answer = json.dumps({"refusal": "large" if "limit exceeded" in str(error) else "damaged"})
    sys.stdout.write(answer)


def _read(workbook: CalamineWorkbook, wanted: str, max_cells: int) -> dict[str, Any]:
    names = [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    for name in names:
        if wanted.casefold() in ("", name.casefold()):
            sheet = workbook.get_sheet_by_name(name)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > max_cells:
                return {"refusal": "large"}
            if sheet.end or wanted:
                return {"sheets": names, "sheet": name, **_cells(sheet)}
    return {"sheets": names, "sheet": "", "rows": []}


def _cells(sheet: CalamineSheet) -> dict[str, Any]:
    rows, dates = [], []
    for line, values in enumerate(sheet.to_python(skip_empty_area=False), 1):
        cells = [_text(value) for value in values]
        dates += [
            (line, cell)
            for cell, value in zip(cells, values, strict=True)
            if isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((line, cells))
    return {"rows": rows, "dates": dates}


def _text(value: object) -> str:
    """Write a value as a spreadsheet shows it: 1969, not 1969.0."""
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()


if __name__ == "__main__":
    main()
