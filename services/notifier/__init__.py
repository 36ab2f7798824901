"""The notifier, which sends the outbox's notifications by Web Push and to clubs' chat services."""
