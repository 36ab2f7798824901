"""What all messages share. Readers ignore fields that they do not know."""

from typing import Annotated

from msgspec import Meta, Struct

Id = Annotated[str, Meta(min_length=1, max_length=100)]
Token = Annotated[str, Meta(min_length=12, max_length=200)]
ShortText = Annotated[str, Meta(max_length=2000)]
Count = Annotated[int, Meta(ge=0)]


class Message(Struct, tag_field="type", frozen=True, omit_defaults=True):
    pass


class Done(Message, tag="done", frozen=True):
    seq: int = 0  # after a command: the number of the seat's update that shows it


class Error(Message, tag="error", frozen=True):
    code: str
    message: str
