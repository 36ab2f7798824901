"""A push service and a chat service on loopback. They record what they get, and decrypt pushes."""

import asyncio
import datetime
import ipaddress
import json
import os
import ssl
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict

from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from memory_cluster import until

HANG = 0  # in place of a status: answer only once `Receiver.release` is set
CURVE = ec.SECP256R1()


def encode(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def decode(text):
    return urlsafe_b64decode(text + "===")


class Receiver:
    """One path of the services. It answers with `statuses` in turn, and then accepts."""

    def __init__(self):
        self.statuses = []
        self.headers = {}  # of its answers
        self.release = asyncio.Event()
        self.requests = []  # the headers and the body of each attempt
        self.accepted = []  # the bodies

    async def handle(self, request):
        self.requests.append((request.headers, body := await request.read()))
        status = self.statuses.pop(0) if self.statuses else 200
        if status == HANG:
            await self.release.wait()
            status = 503
        if status == 200:
            self.accepted.append(body)
        return web.Response(status=status, headers=self.headers)


class Device:
    """A browser's side of a push subscription."""

    def __init__(self, endpoint, receiver):
        self.endpoint, self.receiver = endpoint, receiver
        self._private, self._auth = ec.generate_private_key(CURVE), os.urandom(16)
        self._public = self._private.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        self.keys = {"p256dh": encode(self._public), "auth": encode(self._auth)}

    @property
    def subscription(self):
        return {"endpoint": self.endpoint, "keys": self.keys}

    @property
    def notices(self):
        return [json.loads(self._decrypt(body)) for body in self.receiver.accepted]

    @property
    def titles(self):
        return [notice["title"] for notice in self.notices]

    async def wait(self, count=1):
        await until(lambda: len(self.receiver.accepted) >= count)
        return self.notices[count - 1]

    def claims(self, public_key):
        """Those of the last push, once its signature is seen to be by the server's key."""
        scheme, _, fields = self.receiver.requests[-1][0]["Authorization"].partition(" ")
        found = dict(field.strip().split("=") for field in fields.split(","))
        assert (scheme, found["k"]) == ("vapid", public_key)
        signed, _, signature = found["t"].rpartition(".")
        r, s = int.from_bytes(decode(signature)[:32]), int.from_bytes(decode(signature)[32:])
        key = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decode(public_key))
        key.verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(hashes.SHA256()))
        return json.loads(decode(signed.partition(".")[2]))

    def _decrypt(self, body):
        """As RFC 8291 has it, and without the library that encrypted it."""

        def derive(secret, salt, info, size):
            return HKDF(hashes.SHA256(), size, salt, info).derive(secret)

        salt, sender, sealed = body[:16], body[21:86], body[86:]
        theirs = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender)
        shared = self._private.exchange(ec.ECDH(), theirs)
        secret = derive(shared, self._auth, b"WebPush: info\0" + self._public + sender, 32)
        key = derive(secret, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = derive(secret, salt, b"Content-Encoding: nonce\0", 12)
        return AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2")


class Services:
    """Listens with TLS for pushes, and without for chat. A sender must trust `certificate`."""

    def __init__(self, folder):
        self.certificate = folder / "receivers.pem"
        self.receivers = defaultdict(Receiver)  # by path

    async def __aenter__(self):
        self.certificate.write_bytes(_self_signed())
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.certificate)
        server = web.Server(lambda request: self.receivers[request.raw_path].handle(request))
        self._runner = web.ServerRunner(server, shutdown_timeout=0.01)
        await self._runner.setup()
        for context in (tls, None):
            await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=context).start()
        self.push_host, self.chat_host = (f"127.0.0.1:{at[1]}" for at in self._runner.addresses)
        return self

    async def __aexit__(self, *_):
        for receiver in self.receivers.values():
            receiver.release.set()
        await self._runner.cleanup()

    def device(self, *statuses):
        path = f"/push/{len(self.receivers)}?token=a%2Fb%3D"  # as Windows's endpoints have
        self.receivers[path].statuses += statuses
        return Device(f"https://{self.push_host}{path}", self.receivers[path])

    def channel(self, *statuses):
        """An Apprise URL, and its receiver."""
        path = f"/hook/s3cret{len(self.receivers)}"
        self.receivers[path].statuses += statuses
        return f"json://{self.chat_host}{path}", self.receivers[path]


def _self_signed():
    key, now = ec.generate_private_key(CURVE), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=receivers"), datetime.timedelta(1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return private + certificate.public_bytes(pem)
