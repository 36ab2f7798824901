"""Connections to the broker, and the keys and addresses that they take."""
