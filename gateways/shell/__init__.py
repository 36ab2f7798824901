"""The text interface that every terminal shares: telnet, `gamenight play` and `watch`."""
