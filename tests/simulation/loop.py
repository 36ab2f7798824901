"""An event loop on a fake clock, whose callbacks belong to processes that can freeze or crash."""

import asyncio
import contextvars
import selectors
from collections import deque

STEP_S = 0.00001  # that each pass of the loop takes

current = contextvars.ContextVar("process", default=None)


class Process:
    """Everything that one coroutine starts, directly or not."""

    def __init__(self, name):
        self.name = name
        self.is_dead = self.is_frozen = False
        self.tasks = {}  # an ordered set
        self.on_death = []
        self.context = contextvars.Context()
        self.context.run(current.set, self)
        self._held = deque()
        self._loop = asyncio.get_running_loop()

    def start(self, coroutine):
        return self.context.run(self._loop.create_task, coroutine)

    def call_later(self, delay_s, callback, *arguments):
        self._loop.call_later(delay_s, callback, *arguments, context=self.context)

    def crash(self):
        """Its tasks still unwind, but `on_death` has cut them off from everything."""
        self.is_dead = True
        while self.on_death:
            self.on_death.pop()()
        for task in list(self.tasks):
            task.cancel()
        self.thaw()

    def freeze(self):
        self.is_frozen = True

    def thaw(self):
        self.is_frozen = False
        self._loop.call_soon(self._catch_up, context=contextvars.Context())

    def call(self, context, callback, arguments, handle):
        if self.is_frozen or self._held:
            self._held.append((context, callback, arguments, handle))
        else:
            callback(*arguments)

    def _catch_up(self):
        while self._held and not self.is_frozen:
            context, callback, arguments, [handle] = self._held.popleft()
            if not handle.cancelled():
                context.run(callback, *arguments)


class SimulatedLoop(asyncio.SelectorEventLoop):
    """Instead of waiting for its next timer, it moves the clock there. It does no I/O."""

    def __init__(self):
        self.now = 1000.0
        super().__init__(_Selector(self))
        self.set_task_factory(_new_task)

    def time(self):
        return self.now

    def call_soon(self, callback, *arguments, context=None):
        return _in_its_process(super().call_soon, (), callback, arguments, context)

    def call_at(self, when, callback, *arguments, context=None):
        return _in_its_process(super().call_at, (when,), callback, arguments, context)

    def run_in_executor(self, executor, function, *arguments):
        async def here():
            return function(*arguments)

        return self.create_task(here())


def _in_its_process(schedule, when, callback, arguments, context):
    context = contextvars.copy_context() if context is None else context
    if (process := context.get(current)) is None:
        return schedule(*when, callback, *arguments, context=context)
    handle = []
    handle.append(
        schedule(*when, process.call, context, callback, arguments, handle, context=context)
    )
    return handle[0]


def _new_task(loop, coroutine, **settings):
    task = asyncio.Task(coroutine, loop=loop, **settings)
    if process := current.get():
        process.tasks[task] = None
        task.add_done_callback(process.tasks.pop, context=contextvars.Context())
    return task


class _Selector(selectors.SelectSelector):
    def __init__(self, loop):
        super().__init__()
        self._loop = loop

    def select(self, timeout=None):
        assert timeout is not None, "every task waits, and no timer is set"
        self._loop.now += max(timeout, STEP_S)
        return []
