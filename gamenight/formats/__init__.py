"""Reads the files that people bring: text in any encoding, tables, workbooks and JSON.

It knows no game. A game's `read_content` gives the rows or the text their meaning.
"""

from .cells import clean_cell, split_list
from .report import Report, error_at
from .rows import Row, find_separator, split_rows
from .text import decode_text
from .workbook import is_workbook, read_workbook

__all__ = [
    "Report", "Row", "clean_cell", "decode_text", "error_at", "find_separator", "is_workbook",
    "read_workbook", "split_list", "split_rows",
]  # fmt: skip
