"""What engines and the lobby share."""
