"""Match Symbols' terminal interface."""

import re
from string import ascii_uppercase

from wcwidth import wcswidth

from gamenight import Arrow, InvalidMove, Scene, Text

from .rules import Event, Grid, Matched, Missed, Open, Opened, cell_names

# Each is two columns wide, with no variation selector.
PICTURES = "🍎🐸🚀🌙🎲🔑🐙🌵🎈🍋🐝🎸🍄🐳🔥🎩🍇🦊🌈🔔🍕🐢💎🚲🌻🐧"
SIGNS = "@#$%&*+=?!~^abdefghkmnrstw"

_CELL = r"[0-9][A-Z]|[A-Z][0-9]"


class SymbolsText(Text[Open, Grid, Event]):
    help = "Type a cell, as 1A, 1a or a1; or both cells of your turn, as 1A 2C."

    def parse(self, line: str, view: Grid, scene: Scene) -> Open:
        found = re.fullmatch(rf"({_CELL})(?:[ ,]*({_CELL}))?", line.upper())
        if not found:
            raise InvalidMove("A move is a row and a column, as 1A, or two of them.")
        # Digits sort before letters, which turns A1 into 1A.
        return Open(tuple("".join(sorted(cell)) for cell in found.groups() if cell))

    def draw(self, view: Grid, scene: Scene) -> str:
        gap = "  " if view.cols < 20 else " "
        lines = [
            scene.paint(" " + "".join(f"{gap}{c} " for c in ascii_uppercase[: view.cols]), "bold")
        ]
        for number, row in enumerate(cell_names(view.rows, view.cols), 1):
            cells = "".join(gap + _cell(view, cell, scene) for cell in row)
            lines.append(scene.paint(str(number), "bold") + cells)
        scores = [
            f"{name}{' (you)' if seat == scene.seat else ''} {view.scores[seat]}"
            for seat, name in enumerate(scene.names)
        ]
        to_win = view.rows * view.cols // 4 + 1
        tally = f"Pairs: {', '.join(scores)}. {to_win} win."
        if wcswidth(tally) > scene.width:  # long names in a wide script
            tally = "Pairs: " + ",\n       ".join(scores) + f". {to_win} win."
        return "\n".join([*lines, tally])

    def tell(self, event: Event, scene: Scene) -> str:
        who = scene.who(event.seat)
        match event:
            case Opened():
                return f"{who} opened {event.cell}: {_symbol(event.symbol, scene).rstrip()}"
            case Matched():
                return scene.paint(f"{who} found a pair!", "green")
            case Missed():
                return "No match."

    def prompt(self, view: Grid, scene: Scene) -> str:
        if not scene.moves:
            return ""
        example = scene.moves[0].cells[0]
        arrows = ", or pick it with the arrow keys" * scene.pinned
        if len(view.showing) == 1:
            return f"type a second cell to go with {view.showing[0]}{arrows}"
        return f"type a cell to open, like {example}{arrows}"

    def on_arrow(self, arrow: Arrow, view: Grid, scene: Scene) -> str | None:
        cell = _typed_cell(scene) if scene.typed else next(reversed(view.showing), None)
        if cell is None:
            return None if scene.typed else "1A"
        row = int(cell[0]) - 1 + (arrow == "down") - (arrow == "up")
        column = ascii_uppercase.index(cell[1]) + (arrow == "right") - (arrow == "left")
        return f"{row % view.rows + 1}{ascii_uppercase[column % view.cols]}"


def _typed_cell(scene: Scene) -> str | None:
    typed = scene.typed.upper()
    return "".join(sorted(typed)) if re.fullmatch(_CELL, typed) else None


def _symbol(symbol: int, scene: Scene) -> str:
    return scene.pick(PICTURES[symbol], SIGNS[symbol] + " ")


def _cell(view: Grid, cell: str, scene: Scene) -> str:
    if scene.typed and cell == _typed_cell(scene):
        face = _symbol(view.symbols[cell], scene) if cell in view.symbols else "[]"
        return scene.paint(face, "reverse", "green")
    if cell not in view.symbols:
        return scene.paint(scene.pick("░░", ". "), "dim")
    symbol = _symbol(view.symbols[cell], scene)
    if cell not in view.showing:
        return symbol
    return scene.paint(symbol if scene.unicode else symbol[0] + "<", "reverse")
