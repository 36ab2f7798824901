"""The lobby: queues, the list of tables, who is online, and the content that hosts add."""
