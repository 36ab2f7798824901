"""Tools for the authors of games and bots, and for load tests."""
