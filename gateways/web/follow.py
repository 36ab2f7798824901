"""Lets one websocket watch several tables at once, as the shared screen does."""

from gamenight.client.update import RawUpdate
from gamenight.core.codes import read_code
from gamenight.errors import GamenightError, LimitExceeded
from gamenight.protocol.base import ShortText
from gamenight.runtime.guard import describe

from ..common.faults import faults
from . import messages
from .endpoint import Endpoint, Request, WebSession
from .requests import After
from .updates import UpdateFormatter

MAX_FOLLOWED = 16

_PREFIX = "table "  # of a stream's name


@Endpoint()
class Follow(Request, tag="follow", frozen=True):
    """Get a table's updates as a spectator, without going there. With `on` false, stop."""

    code: ShortText
    after: After | None = None
    on: bool = True

    async def run(self, session: WebSession) -> None:
        code = read_code(self.code)
        stream = _PREFIX + code
        session.stop_stream(stream)
        if not self.on:
            return
        if sum(name.startswith(_PREFIX) for name in session.streams) >= MAX_FOLLOWED:
            raise LimitExceeded(f"One connection may follow {MAX_FOLLOWED} tables at once.")
        feed = await session.requester.watch(code, self.after)
        formatter = UpdateFormatter()

        def on_update(update: RawUpdate) -> None:
            try:
                presented = formatter.pushed(update, True, session.wording(update))
                session.push(messages.Followed(code, presented))
            except Exception as error:  # such as a view that JSON cannot carry
                faults.report(code, describe(error), error)

        def on_close(why: GamenightError | None) -> None:
            session.stop_stream(stream)
            session.push(messages.Followed(code, None, str(why) if why else None))

        def stop() -> None:
            feed.remove_listener()
            feed.close()

        session.streams[stream] = stop
        feed.set_listener(on_update, on_close)
