"""Terminal clients that connect directly to the bus."""
