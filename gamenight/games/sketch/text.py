"""Sketch's terminal interface. A terminal guesses, and does not draw."""

from math import ceil

from gamenight import InvalidMove, Scene, Text, name_key

from . import messages as m
from .blocks import columns_for, draw_gallery, draw_picture

HOW_TO_PLAY = (
    "1. One player draws a word, in a browser.\n"
    "2. Type guesses, as many as you like.\n"
    "3. The sooner you get it, the more you score."
)


class SketchText(Text[m.Action, m.View, m.Event]):
    words = ("ready", "pass", "strike", "next")
    help = (
        "Type your guesses; commands then need a slash, as /leave. Drawing takes a browser.\n"
        "Host: /strike NAME takes their picture or their guesses off every screen;\n"
        "  next cuts a pause short."
    )

    def parse(self, line: str, view: m.View, scene: Scene) -> m.Action:
        line = line.strip()
        if self.takes_any_text(view, scene) and not line.startswith("/"):
            if not line:
                raise InvalidMove("Type a guess.")
            return m.Guess(view.picture, line)
        word, _, rest = line.removeprefix("/").lower().partition(" ")
        if word == "strike":
            seats = {name_key(name): seat for seat, name in enumerate(scene.names)}
            if name_key(rest) not in seats:
                raise InvalidMove("Type strike and the name of a player at this table.")
            return m.Strike(view.picture, seats[name_key(rest)])
        if word == "next":
            return m.Next(view.picture)
        if word == "pass":
            return m.Pass()
        if view.phase == "intro" and word in ("", "ready"):
            return m.Ready()
        raise InvalidMove("There is nothing for you to type now. To chat, type say and a message.")

    def takes_any_text(self, view: m.View, scene: Scene) -> bool:
        seat = scene.seat
        return view.phase == "drawing" and seat not in (None, view.drawer) and "_" in view.word

    def prompt(self, view: m.View, scene: Scene) -> str:
        if view.phase == "drawing" and scene.time_left_s is not None:
            left = f"{ceil(scene.time_left_s + view.reserve_s)} s left"
            return f"type your guesses ({left})" if self.takes_any_text(view, scene) else left
        if not scene.moves:
            return ""
        is_intro = view.phase == "intro"
        return "press Enter when you are ready" if is_intro else "draw in a browser, or type pass"

    def draw(self, view: m.View, scene: Scene) -> str:
        if view.phase in ("waiting", "intro"):
            return HOW_TO_PLAY
        if view.phase in ("drawing", "reveal") and view.drawer is not None:
            word = " ".join(view.word) if "_" in view.word else view.word
            who = f"{view.picture} of {view.pictures}, by {scene.names[view.drawer]}"
            picture = draw_picture(scene.stream, scene, columns_for(scene.height))
            return f"{picture}\n {scene.paint(word, 'bold')}   ({who})"
        gallery = [
            (scene.stream[each.start : each.end], each.word, scene.names[each.drawer])
            for each in view.gallery
        ]
        ranked = sorted(range(len(view.scores)), key=lambda seat: -view.scores[seat])
        scores = [f"{view.scores[seat]:>7,}  {scene.names[seat]}" for seat in ranked]
        return "\n".join([draw_gallery(gallery, scene), "Scores", *scores]).lstrip("\n")

    def tell(self, event: m.Event, scene: Scene) -> str:
        match event:
            case m.Began(drawer):
                return f"{scene.who(drawer)} began to draw."
            case m.PassedOver(seat):
                return f"{scene.who(seat)} passed."
            case m.Missed(seat, text):
                return scene.paint(f'{scene.who(seat)} guessed "{text}".', "dim")
            case m.NearlyGuessed(text):
                return scene.paint(f'"{text}" is close!', "yellow")
            case m.Guessed(seat, points):
                return scene.paint(f"{scene.who(seat)} got it, for {points} points.", "green")
            case m.Ended(word):
                return f'The word was "{word}".'
            case m.Struck(seat):
                return f"The host struck out what {scene.names[seat]} had sent."
