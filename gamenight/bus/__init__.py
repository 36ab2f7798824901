"""Connections to the broker. These are the only modules of the library that use ZeroMQ."""
