"""Websockets: their framing, and our protocol at `/ws`."""
