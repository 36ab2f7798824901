"""Makes the public methods that are derived from operations."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any

from gamenight.protocol.operation import Operation


def add_method(
    owner: type, operation: Operation, send: Callable[[Any, Any], Awaitable[Any]]
) -> None:
    """Give a class a method whose parameters are an operation's fields, unless it has that name.

    `send` takes the instance and the message.
    """
    fields = inspect.signature(operation.kind).parameters.values()
    offered = [field for field in fields if field.name not in operation.hidden_fields]
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    signature = inspect.Signature([own, *offered])

    async def method(*args: object, **kwargs: object) -> Any:
        given = signature.bind(*args, **kwargs).arguments  # raises TypeError, as any method would
        return await send(given.pop("self"), operation.kind(**given))

    method.__name__, method.__qualname__ = operation.name, f"{owner.__name__}.{operation.name}"
    method.__doc__ = f"{operation.summary}\n\nRaises the server's refusal as a `GamenightError`."
    method.__signature__ = signature  # type: ignore[attr-defined]
    if not hasattr(owner, operation.name):
        setattr(owner, operation.name, method)
