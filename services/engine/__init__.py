"""Engines own tables, from the waiting room to the result."""
