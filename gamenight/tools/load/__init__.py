"""A load generator: pairs of players who play tic-tac-toe as fast as they are answered."""
