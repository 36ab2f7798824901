"""The base classes and field types of all messages. Readers ignore fields that they do not know.

Each message has an explicit tag, which is sent and stored. It never changes, though the class's
name may.
"""

from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

Id = Annotated[str, Meta(min_length=1, max_length=100)]
Token = Annotated[str, Meta(min_length=12, max_length=200)]
ShortText = Annotated[str, Meta(max_length=2000)]
# In a change that the lobby would answer otherwise a second time. `Requester.call` fills it in.
RequestId = Annotated[str, Meta(max_length=100)]
Count = Annotated[int, Meta(ge=0)]

Reply = TypeVar("Reply", bound="Message", covariant=True)


class Message(Struct, tag_field="type", frozen=True, omit_defaults=True):
    """The body of an item on the bus."""


class Request(Message, Generic[Reply], frozen=True):
    """A message that is answered with a `Reply`, or with an `Error`."""


class Command(Struct, tag_field="type", frozen=True, omit_defaults=True):
    """A change that a player or the operator asks of a table. It travels inside a request."""


class Done(Message, tag="done", frozen=True):
    seq: int = 0  # after a command: the number of the seat's update that shows it


class Error(Message, tag="error", frozen=True):
    code: str
    message: str
