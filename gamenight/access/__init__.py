"""Who may do what, and how often. No I/O."""
