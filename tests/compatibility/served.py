"""A server with fixed keys, and what can be listed by asking it."""

import json
import re
import urllib.error
import urllib.request

from harness import PATIENCE_S, Server

KEYS_JSON = (
    b'{"broker":"AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=",'
    b'"service":"ICEiIyQlJicoKSorLC0uLzAxMjM0NTY3ODk6Ozw9Pj8=",'
    b'"seats":"QEFCQ0RFRkdISUpLTE1OT1BRUlNUVVZXWFlaW1xdXl8="}'
)
PASSWORD = "open sesame"

_without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def server_with_fixed_keys(data):
    data.mkdir(mode=0o700)
    (data / "keys.json").write_bytes(KEYS_JSON)
    return Server(data, variables={"GAMENIGHT_PASSWORD": PASSWORD})


def fetch(server, path, method="GET"):
    """The status and the text."""
    headers = {"Gamenight-Password": PASSWORD}
    request = urllib.request.Request(server.url + path, headers=headers, method=method)
    try:
        response = _without_proxy.open(request, timeout=PATIENCE_S)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def openapi(server):
    return json.loads(fetch(server, "/api/openapi.json")[1])


def metrics(server):
    """Each one's name and type."""
    return re.findall(r"(?m)^# TYPE (.+)$", fetch(server, "/metrics")[1])


def console_words(server):
    lines = server.console("help\nsay That was the help.", "Said").splitlines()
    return [line.split()[0] for line in lines[:-1]]
