"""A room's tournaments: their requests, their journal entries and their tables."""
