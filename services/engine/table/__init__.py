"""A table's state, which follows from its journal. No I/O and no clock."""
