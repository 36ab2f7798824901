"""Plays many games between strategies.

A runner turns each game's `plan` into an outcome, which `report` or `round_robin` adds up.
`remote` plays on a server. `pool` needs none: it keeps `worker` processes, in which `play` plays
one game at a time.
"""
