"""Data types and small helpers that every other layer uses. No I/O."""
