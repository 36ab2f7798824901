"""Many games between strategies.

`plan` says what each game is, a runner turns plans into `outcome`s, and `tally` and `report` take
outcomes in any order, from any runner. The runner without a server is `pool`: it keeps `worker`
processes, in which `play` plays one game at a time.
"""
