"""Workbooks. Those in `forms/` were written by spreadsheet libraries; these are made here."""

import io
import sys
import zipfile

import pytest

from gamenight import Invalid, ReadOptions
from gamenight.formats import limits
from gamenight.games.taboo.decks import Card, read_deck


def xlsx(sheets, padding=0):
    """The least that is a workbook. Each sheet is a dict of texts by cell."""
    out, numbered = io.BytesIO(), list(enumerate(sheets, 1))
    names = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in numbered)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="r{{0}}" Type="{kind}/{{1}}" Target="{{2}}"/>'
    links = "".join(link.format(n, "worksheet", f"worksheets/{n}.xml") for n, _ in numbered)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as file:
        root = link.format(0, "officeDocument", "xl/workbook.xml")
        file.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book = f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>'
        file.writestr("xl/workbook.xml", book)
        file.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for n, name in numbered:
            cells = "".join(
                f'<row><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>'
                for at, text in sheets[name].items()
            )
            sheet = f"<worksheet><sheetData>{cells}</sheetData>{' ' * padding}</worksheet>"
            file.writestr(f"xl/worksheets/{n}.xml", sheet)
    return out.getvalue()


OVEN = {"A1": "Oven", "B1": "hot"}
THREE = xlsx({"Blank": {}, "Home": OVEN, "Road": {"A3": "Van", "B3": "load", "A5": "Bus"}})


def test_the_first_filled_sheet_is_read_and_the_others_are_named():
    content = read_deck(THREE)
    assert content.value == [Card("Oven", ["hot"])]
    assert content.warnings == ['line 1: only the sheet "Home" is read, and not "Blank", "Road".']
    assert (content.layout.sheet, content.layout.sheets) == ("Home", ["Blank", "Home", "Road"])


def test_a_chosen_sheet_is_read_with_its_own_row_numbers():
    content = read_deck(THREE, ReadOptions(sheet="road"))
    assert content.value == [Card("Van", ["load"])]
    assert content.warnings == ['line 5: skipped, as "Bus" has no forbidden words.']
    with pytest.raises(Invalid, match='no sheet "Sea"; there are "Blank", "Home", "Road"'):
        read_deck(THREE, ReadOptions(sheet="Sea"))


def test_a_refusal_names_the_other_sheets():
    with pytest.raises(Invalid, match='another sheet, choose it: "Home"'):
        read_deck(xlsx({"Cover": {"A1": "Our cards"}, "Home": OVEN}))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(Invalid, match="unpacks to more than 1 MiB"):
        read_deck(xlsx({"Home": OVEN}, padding=2**20))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the reader's memory")
@pytest.mark.parametrize("cell", ["XFD1048576", "C1000000"])
def test_a_stray_cell_far_away_is_refused(cell):
    with pytest.raises(Invalid, match="the sheet is too large"):
        read_deck(xlsx({"Home": OVEN | {cell: "x"}}))
