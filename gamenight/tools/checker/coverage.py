"""Counts what the checker's games covered, and reports it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import median_low
from textwrap import fill
from typing import Any

from gamenight.core.model import Result
from gamenight.rules.game import AnyGame, has_secrets, hides_nothing

from .actions import alternatives, type_name

MAX_ENDINGS = 8  # that the report lists


@dataclass
class Summary:
    """What `check_game` covered, when it found no fault. Types are given by their names."""

    title: str
    games: int = 0
    finished: int = 0
    steps: int = 0
    secrets: str = ""
    samples: int = 0
    natural: int = 0  # games that ended by neither a forfeit nor a shortcut
    endings: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # lengths
    accepted: Counter[str] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    heard: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    missing_actions: list[str] = field(default_factory=list)
    missing_events: list[str] = field(default_factory=list)
    disguised: dict[str, bool] = field(default_factory=dict)  # fields, and if ever for a seat
    replayed: int = 0  # games, in other processes
    unchecked: list[str] = field(default_factory=list)

    def add_events(self, log: Iterable[tuple[Any, Collection[int] | None]]) -> None:
        for event, to in log:
            seats = ("nobody", "one seat", "several seats")[min(len(to or ()), 2)]
            self.heard[type(event).__name__]["everyone" if to is None else seats] += 1

    def add_disguise(self, parts: Iterable[str], seat: int | None) -> None:
        for part in parts:
            self.disguised[part] = self.disguised.get(part) or seat is not None

    def add_game(self, result: Result | None, steps: int, is_cut_short: bool) -> None:
        self.steps += steps
        if result is None:
            self.endings["stopped by the checker, unfinished"].append(steps)
            return
        is_natural = not (is_cut_short or result.forfeit)
        self.finished += 1
        self.natural += is_natural
        reason = re.sub(r"-?\d+(,\d+)*", "N", result.reason) or "no reason given"
        self.endings[reason if is_natural else f"{reason} (cut short)"].append(steps)

    def conclude(self, game: AnyGame) -> None:
        """Work out what never occurred, and what can therefore be said of secrets."""
        self.missing_actions = [n for n in _names(game.action_type) if not self.accepted[n]]
        self.missing_events = [n for n in _names(game.event_type) if n not in self.heard]
        if hides_nothing(type(game)):
            self.secrets = "Nothing is hidden."
        elif not has_secrets(type(game)):
            self.secrets = "Secrets were NOT checked: the game does not define disguise."
        elif not self.disguised:
            self.secrets = "Secrets were NOT checked: disguise did nothing."
        elif missing := dict.fromkeys(self.missing_actions + self.missing_events):
            self.secrets = f"No leak in what occurred. NOT checked: {', '.join(missing)}."
        else:
            self.secrets = "No secret leaked."
        if game.reveals and self.disguised:
            names = ", ".join(kind.__name__ for kind in game.reveals)
            self.unchecked.append(f"what {names} tells, since it is in reveals")

    def __str__(self) -> str:
        actions = [
            (name, f"{self.accepted[name]:,} accepted, {self.refused[name]:,} refused")
            for name in sorted(self.accepted + self.refused)
        ]
        events = [
            (name, ", ".join(f"{who} ({count:,})" for who, count in audiences.most_common()))
            for name, audiences in sorted(self.heard.items())
        ]
        disguised = [
            part if for_a_seat else f"{part} (for spectators only)"
            for part, for_a_seat in sorted(self.disguised.items())
        ]
        lines = [
            f"{self.title}: no fault in {self.steps:,} steps.",
            f"Games played: {self.games}; to their end: {self.finished}; "
            f"to a natural end: {self.natural}.",
            *_section("Endings", self._ending_rows()),
            *_section("Actions", actions),
            *_section("Events, and who heard them", events),
            "",
            *_sentence("Actions that were never accepted", self.missing_actions),
            *_sentence("Events that never occurred", self.missing_events),
            *_sentence("Disguise changed", disguised),
            fill(self.secrets, 80, subsequent_indent="  "),
        ]
        if self.samples:
            lines.append(f"{self.samples:,} sampled states agreed with their views.")
        if self.replayed:
            lines.append(f"Games that replayed alike with other hash seeds: {self.replayed}.")
        return "\n".join(lines + _sentence("Not checked", self.unchecked, "; "))

    def _ending_rows(self) -> list[tuple[str, str]]:
        endings = sorted(self.endings.items(), key=lambda each: -len(each[1]))
        if rest := [steps for _, lengths in endings[MAX_ENDINGS:] for steps in lengths]:
            endings[MAX_ENDINGS:] = [("other endings", rest)]
        return [(reason, _describe_lengths(lengths)) for reason, lengths in endings]


def _names(kind: Any) -> list[str]:
    return [name for name in map(type_name, alternatives(kind)) if name]


def _describe_lengths(lengths: list[int]) -> str:
    if len(lengths) == 1:
        return f"1 game of {lengths[0]:,} steps"
    if min(lengths) == max(lengths):
        return f"{len(lengths)} games of {lengths[0]:,} steps"
    span = f"{min(lengths):,} to {max(lengths):,} steps, median {median_low(lengths):,}"
    return f"{len(lengths)} games of {span}"


def _section(heading: str, rows: list[tuple[str, str]]) -> list[str]:
    width = max((len(name) for name, _ in rows), default=0)
    return ["", heading, *(f"  {name:{width}}  {text}" for name, text in rows)] if rows else []


def _sentence(heading: str, items: list[str], separator: str = ", ") -> list[str]:
    text = f"{heading}: {separator.join(items)}."
    return [fill(text, 80, subsequent_indent="  ")] if items else []
