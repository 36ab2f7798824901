"""The messages on the bus, and the declaration of each operation."""
