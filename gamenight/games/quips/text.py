"""Quips' terminal interface."""

from collections.abc import Sequence
from textwrap import fill

from gamenight import InvalidMove, Scene, Text

from . import messages as m

HOW_TO_PLAY = (
    "1. Everyone answers the same prompt, in secret.\n"
    "2. Vote for your favourite answer, but not your own.\n"
    "3. Each vote is worth 100 points, and 200 in the last round."
)


class QuipsText(Text[m.Action, m.View, m.Event]):
    words = ("ready", "pass", "strike", "next")
    help = (
        "Type your answer to a prompt, or pass; commands then need a slash, as /say.\n"
        "Type an answer's number to vote for it.\n"
        "Host: strike 2 takes answer 2 off every screen; next cuts a pause short."
    )

    def parse(self, line: str, view: m.View, scene: Scene) -> m.Action:
        line = line.strip()
        word, _, rest = line.removeprefix("/").lower().partition(" ")
        if self.takes_any_text(view, scene):
            if not line or (line.startswith("/") and word != "pass"):
                raise InvalidMove("Type your answer, or pass.")
            is_pass = (word, rest) == ("pass", "")
            return m.Pass(view.prompt) if is_pass else m.Answer(view.prompt, line)
        if word == "strike":
            return m.Strike(_numbered(rest.strip(), view))
        if word == "next":
            return m.Next(view.step)
        if view.phase == "intro" and word in ("", "ready"):
            return m.Ready()
        if view.phase == "voting":
            return m.Vote(_numbered(word, view))
        raise InvalidMove("There is nothing for you to type now. To chat, type say and a message.")

    def takes_any_text(self, view: m.View, scene: Scene) -> bool:
        return view.phase == "writing" and bool(scene.moves)

    def prompt(self, view: m.View, scene: Scene) -> str:
        prompts = {
            "intro": "press Enter when you are ready",
            "writing": "type your answer, or pass",
            "voting": "type the number of your favourite",
        }
        return prompts[view.phase] if scene.moves else ""

    def draw(self, view: m.View, scene: Scene) -> str:
        match view.phase:
            case "waiting" | "intro":
                return HOW_TO_PLAY
            case "writing":
                own = [_wrapped("You wrote: ", view.answer, scene)] if view.answer else []
                return "\n".join([_heading(view, scene), *own])
            case "voting" | "reveal":
                lines = [_line(n, line, view, scene) for n, line in enumerate(view.ballot, 1)]
                return "\n".join([_heading(view, scene), *lines])
            case "scores" | "over":
                best = [_highlight(each, scene) for each in view.highlights]
                return "\n\n".join([*best, _scores(view.scores, scene)])
        return ""

    def tell(self, event: m.Event, scene: Scene) -> str:
        match event:
            case m.RoundBegan(round, is_double):
                return f"Round {round}{', for double points' if is_double else ''}."
            case m.Unanswered():
                return "Nobody answered that one."
            case m.Struck():
                return "The host struck out an answer."
        return ""  # the board shows what is revealed


def _numbered(word: str, view: m.View) -> int:
    ids = {str(number): line.id for number, line in enumerate(view.ballot, 1)}
    if word not in ids:
        raise InvalidMove(f"Give an answer's number, 1-{len(ids)}." if ids else "No answer is up.")
    return ids[word]


def _wrapped(label: str, text: str, scene: Scene) -> str:
    return fill(text, scene.width - 1, initial_indent=label, subsequent_indent=" " * len(label))


def _heading(view: m.View, scene: Scene) -> str:
    heat = f", heat {view.heat} of {view.heats}" if view.heats > 1 else ""
    where = scene.paint(f"Round {view.round} of {view.rounds}{heat}", "dim")
    return f"{where}\n{scene.paint(_wrapped('', view.prompt_text, scene), 'bold', 'yellow')}"


def _line(number: int, line: m.Line, view: m.View, scene: Scene) -> str:
    note = " (yours)" if line.is_own else " (your vote)" if line.id == view.vote else ""
    text = _wrapped(f"  {number}. ", line.text + note if line.text else "(struck out)", scene)
    if not line.credit:
        return text if line.text and not line.is_own else scene.paint(text, "dim")
    credit = _wrapped("     ", _credit(line.credit, scene), scene)
    return f"{text}\n{scene.paint(credit, 'green' if line.id == view.revealed else 'cyan')}"


def _credit(credit: m.Credit, scene: Scene) -> str:
    authors, votes = " and ".join(scene.names[seat] for seat in credit.authors), len(credit.voters)
    each = " each" if credit.authors[1:] else ""
    score = f"{votes} vote{'s' * (votes != 1)}, +{credit.points}{each}" if votes else "no votes"
    return f"by {authors}: {score}"


def _highlight(best: m.Highlight, scene: Scene) -> str:
    answer = _wrapped("  ", f"{best.text} ({_credit(best.credit, scene)})", scene)
    return f"{scene.paint(_wrapped('', best.prompt, scene), 'yellow')}\n{answer}"


def _scores(scores: Sequence[int], scene: Scene) -> str:
    ranked = sorted(range(len(scores)), key=lambda seat: -scores[seat])
    return "\n".join(["Scores", *(f"{scores[seat]:>7,}  {scene.names[seat]}" for seat in ranked)])
