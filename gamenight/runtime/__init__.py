"""What each of the server's processes needs: options, logs, sockets and supervision."""
