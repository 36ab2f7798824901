"""The telnet gateway."""
