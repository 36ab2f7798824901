"""The text interface that every terminal shares: SSH, telnet, `gamenight play` and `watch`."""
