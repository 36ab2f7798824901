"""The processes that own state: engines, the lobby and the house bots."""
