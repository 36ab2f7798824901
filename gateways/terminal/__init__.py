"""Terminal clients that sit straight on the bus."""
