"""Tournaments: schedules, standings and the course of play. No I/O, and no clock."""
