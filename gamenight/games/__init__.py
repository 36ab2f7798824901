"""The built-in games. Each is a plug-in, and imports only the public library."""
