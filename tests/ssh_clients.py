"""SSH clients for our own gateways, which use none of the user's keys, agent or settings."""

import asyncssh
from harness import Conversation


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


def connect(port, key=None, host="127.0.0.1", **options):
    settings = {"username": "ann", "known_hosts": None, "kbdint_auth": True, "password": ""}
    return asyncssh.connect(
        host,
        port,
        config=None,
        gss_host=None,
        x509_trusted_certs=None,
        client_keys=[key] if key else None,
        **{"agent_path": None} | settings | options,
    )


async def converse(connection, command=(), **options):
    process = await connection.create_process(
        command, encoding=None, stderr=asyncssh.STDOUT, **options
    )
    conversation = Conversation(process.stdout, process.stdin)
    conversation.process = process
    return conversation


class OpenSsh:
    """Builds the command lines of one person's OpenSSH client, which knows the server's key."""

    def __init__(self, folder, port, host_key, has_key=True):
        folder.mkdir()
        self.key = folder / "key"
        self.key.touch(0o600)
        new_key().write_private_key(self.key)
        known = folder / "known_hosts"
        known.write_bytes(f"[127.0.0.1]:{port} ".encode() + host_key.export_public_key())
        settings = {
            "Port": port,
            "User": "ann",
            "UserKnownHostsFile": known,
            "GlobalKnownHostsFile": "/dev/null",
            "StrictHostKeyChecking": "yes",
            "IdentityAgent": "none",
            "IdentitiesOnly": "yes",
            "IdentityFile": self.key if has_key else "none",
        }
        self.options = ["-F", "/dev/null", *(f"-o{k}={v}" for k, v in settings.items())]

    def command(self, *flags, then=()):
        return ["ssh", *self.options, *flags, "127.0.0.1", *then]
