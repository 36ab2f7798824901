"""Decides, from a seed, which small faults happen, and counts all faults."""

from collections import Counter
from random import Random

CHANCES = {
    "request lost": 0.002,
    "reply lost": 0.002,
    "reply repeated": 0.02,
    "frame delayed": 0.003,
    "update lost": 0.02,
    "update repeated": 0.02,
    "update reordered": 0.02,
    "commit failed": 0.02,
    "commit reported as failed": 0.02,
    "crash after a commit": 0.005,
}


class Dice:
    def __init__(self, seed):
        self.random = Random(seed)
        self.counts = Counter()
        self.is_calm = False

    def strikes(self, fault):
        if self.is_calm or self.random.random() >= CHANCES[fault]:
            return False
        self.counts[fault] += 1
        return True

    def latency_s(self):
        return self.random.uniform(0, 1 if self.strikes("frame delayed") else 0.002)
