"""Quips: everyone answers a prompt in secret, and all vote for the best answer."""

from .rules import Quips

__all__ = ["Quips"]
