"""Tic-tac-toe's terminal interface, which numbers the cells 1-9."""

from gamenight import Arrow, InvalidMove, Scene, Text

from .rules import MARKS, Board, Mark, Marked


class TicTacToeText(Text[Mark, Board, Marked]):
    help = "Type the number of a free cell, 1-9."

    def parse(self, line: str, view: Board, scene: Scene) -> Mark:
        if len(line) != 1 or line not in "123456789":
            raise InvalidMove("A move is the number of a cell, 1-9.")
        return Mark(int(line) - 1)

    def draw(self, view: Board, scene: Scene) -> str:
        cells = [_cell(view, cell, scene) for cell in range(9)]
        rows = ["   " + scene.pick(" │ ", " | ").join(cells[at : at + 3]) for at in (0, 3, 6)]
        for seat, name in enumerate(scene.names):
            you = " (you)" if seat == scene.seat else ""
            rows[seat] += f"      {_mark(MARKS[seat], scene)}  {name}{you}"
        return scene.pick("\n  ───┼───┼───\n", "\n  ---+---+---\n").join(rows)

    def tell(self, event: Marked, scene: Scene) -> str:
        return f"{scene.who(event.seat)} put {MARKS[event.seat]} on {event.cell + 1}."

    def prompt(self, view: Board, scene: Scene) -> str:
        arrows = ", or pick it with the arrow keys" * scene.pinned
        return f"type a free cell, 1-9, for your {MARKS[view.turn]}{arrows}" if scene.moves else ""

    def on_arrow(self, arrow: Arrow, view: Board, scene: Scene) -> str | None:
        if scene.typed not in list("123456789"):
            return None if scene.typed else "5"
        row, column = divmod(int(scene.typed) - 1, 3)
        row += (arrow == "down") - (arrow == "up")
        column += (arrow == "right") - (arrow == "left")
        return str(row % 3 * 3 + column % 3 + 1)


def _cell(view: Board, cell: int, scene: Scene) -> str:
    mark = view.cells[cell]
    if scene.typed == str(cell + 1):
        return scene.paint(mark or scene.typed, "reverse")
    if mark is None:
        return scene.paint(str(cell + 1), "dim")
    return scene.paint(mark, "bold", "reverse") if cell in view.line else _mark(mark, scene)


def _mark(mark: str, scene: Scene) -> str:
    return scene.paint(mark, "bold", "cyan" if mark == "X" else "yellow")
