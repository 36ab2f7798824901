"""The web requests about players in which the gateway has a part. The rest are derived."""

from msgspec import Struct

from gamenight.client import home
from gamenight.client.requester import Requester
from gamenight.core.codes import read_link_code
from gamenight.core.model import Profile
from gamenight.protocol import players
from gamenight.protocol.base import ShortText

from .endpoint import Endpoint, Key, Request, WebSession


class NewDevice(Struct, frozen=True):
    """A player, and the key of their new device. It cannot be looked up again."""

    id: str
    name: str
    key: str


class DeviceLink(Struct, frozen=True):
    code: str
    url: str  # that takes a browser there
    qr: str  # a picture of that, as a data URL: a path with the code would reach logs


@Endpoint(NewDevice, "POST /api/players", (201,))
class CreatePlayer(Request, tag="create_player", frozen=True):
    """Make a player. `label` names this device in their list."""

    name: ShortText
    label: ShortText = ""

    async def run(self, session: WebSession) -> NewDevice:
        session.require_lobby()
        return _become(session, await session.requester.create_player(self.name, self.label))


@Endpoint(NewDevice, "POST /api/devices", (201,))
class AddDevice(Request, tag="add_device", frozen=True):
    """Use a link code or a recovery code. Another player must say whether to `merge` into it."""

    code: ShortText
    label: ShortText = ""
    merge: bool | None = None

    async def run(self, session: WebSession) -> NewDevice:
        session.require_lobby()
        return _become(
            session, await session.requester.add_device(self.code, self.label, self.merge)
        )


@Endpoint(Profile, "POST /api/devices/check")
class CodeOwner(Request, tag="code_owner", frozen=True):
    """Whose device a code would add. It does not use the code up."""

    code: ShortText

    async def run(self, session: WebSession) -> Profile:
        return (
            await session.requester.call(players.GetCodeOwner(read_link_code(self.code)))
        ).player


@Endpoint()
class SignIn(Request, tag="sign_in", frozen=True):
    """Be the player who has this device key."""

    key: Key

    async def run(self, session: WebSession) -> None:
        await session.sign_in(self.key)


@Endpoint(home.Me, "GET /api/me")
class GetMe(Request, tag="me", frozen=True):
    """You, with your tables, the results that you have not seen, and your clubs."""

    async def run(self, session: WebSession) -> home.Me:
        return await home.get_me(session.requester)


@Endpoint(DeviceLink, "POST /api/me/link")
class Link(Request, tag="link", frozen=True):
    """A code that adds a device to you. It is good once, for 10 minutes, and voids the last."""

    async def run(self, session: WebSession) -> DeviceLink:
        import segno  # on first use, so that an idle server is smaller

        code = (await session.requester.call(players.CreateLinkCode())).code
        url = f"{session.url[:300]}/#/link/{code}"
        return DeviceLink(code, url, segno.make_qr(url).svg_data_uri(light="white", omitsize=True))


@Endpoint(http="POST /api/me/adopt", statuses=(204,))
class Adopt(Request, tag="adopt", frozen=True):
    """Make the seat of a rejoin code yours, if it has only a name and its game is not over."""

    token: Key

    async def run(self, session: WebSession) -> None:
        await session.requester.adopt(self.token)


def _become(session: WebSession, requester: Requester) -> NewDevice:
    session.become(requester)
    assert session.player
    return NewDevice(session.player.id, session.player.name, requester.caller.key)
