"""Plays one random game to its end."""

from collections import Counter
from random import Random

from .driver import Step
from .fault import Fault
from .inspector import Inspector, as_fault
from .shortcuts import Shortcuts
from .step_chooser import StepChooser

MAX_STEPS = 5000
CLOSE_STEPS = 100  # each is looked at closely; of later ones, a sample
CLOSE_OF_A_KIND = 3  # and the first few of each kind
FREE_TEXT_TRIES = 300
# Only so many shortcuts are passed over, since one may be the only way to end.
PATIENCE = {"move": 60, "expire": 300}


class Playthrough:
    """One game. Only in a rough one do players leave, or take shortcuts such as resigning."""

    def __init__(self, inspector: Inspector, random: Random, is_rough: bool) -> None:
        self._inspector = inspector
        self._random = random
        self._is_rough = is_rough
        self._chooser = StepChooser(inspector, random)
        self._shortcuts = Shortcuts(inspector.table)
        self._patience = Counter({} if is_rough else PATIENCE)
        self._taken: Counter[str] = Counter()
        self.is_cut_short = False

    def play(self, seats: int) -> None:
        """Raises `Fault`."""
        inspector = self._inspector
        inspector.take(Step("start", seats))
        with as_fault("crash", "the rules"):
            if not inspector.table.result:
                self._chooser.parse_odd_lines()
            while not inspector.table.result and len(inspector.steps) < MAX_STEPS:
                if legal := self._chooser.legal_steps():
                    self._take_one(legal)
                else:
                    self.get_unstuck()

    def check_for_dead_end(self) -> None:
        with as_fault("crash", "the rules"):
            if not (self._inspector.table.result or self._chooser.legal_steps()):
                self.get_unstuck()

    def get_unstuck(self) -> None:
        """Find a step where none is listed, or raise `Fault`."""
        inspector, chooser = self._inspector, self._chooser
        if step := chooser.comeback():
            inspector.take(step)
            return
        for tries in range(FREE_TEXT_TRIES):
            if not (step := chooser.doubtful_move()):
                continue
            if tries < FREE_TEXT_TRIES // 2 and self._passes_over(step):
                continue
            if self._take(step, is_close=True):
                return
            inspector.steps.pop()
        waiting = inspector.table.waiting_on
        raise Fault(
            "dead end",
            f"no result, no deadline, no listed move, and no other accepted; waiting on {waiting}",
        )

    def _take_one(self, legal: list[Step]) -> None:
        chooser, random = self._chooser, self._random
        is_close = len(self._inspector.steps) < CLOSE_STEPS or random.random() < 0.05
        roll, step = random.random(), None
        if roll < 0.02:
            step = chooser.presence_change(self._is_rough)
        elif roll > 0.9 and not self._is_rough:
            step = chooser.comeback()
        elif roll < 0.15 and is_close:
            step = chooser.rare_move()
        elif roll < 0.4 and is_close:
            step = chooser.doubtful_move()
        elif roll < (0.75 if is_close else 0.55):
            step = chooser.free_move()
        step = step or random.choice(legal)
        if not self._passes_over(step):
            self._take(step, is_close)

    def _passes_over(self, step: Step) -> bool:
        if self._patience[step.verb] and self._shortcuts.includes(step):
            self._patience[step.verb] -= 1
            return True
        return False

    def _take(self, step: Step, is_close: bool) -> bool:
        is_shortcut = not self._patience[step.verb] and self._shortcuts.includes(step)
        looks = int(is_close or self._taken[step.kind] < CLOSE_OF_A_KIND)
        if is_accepted := self._inspector.take(step, looks):
            self._taken[step.kind] += 1
            self._shortcuts.note(step)
            self.is_cut_short = is_shortcut or step.verb == "leave"
        return is_accepted
