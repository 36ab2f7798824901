"""The web gateway: a websocket, an HTTP API and the browser client, on one port."""
