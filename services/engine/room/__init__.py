"""A room: who is here now, their chat, their games and the evening's score."""
