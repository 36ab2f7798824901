"""The ways in for people. A gateway holds connections, and no game state."""
