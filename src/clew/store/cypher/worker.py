"""The child process, which builds and queries graphs where it can be killed. It opens no file."""

import os
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO

import msgspec

from clew.errors import QueryError
from clew.store.cypher import messages
from clew.store.cypher.builder import Builder
from clew.store.cypher.runner import Runner


class Worker:
    """Holds one graph, which it changes and queries in turns."""

    def __init__(self, most_memory: int) -> None:
        self._most_memory = most_memory
        self._builder = Builder()
        self._runner: Runner | None = None

    def handle(self, request: messages.Request) -> messages.Reply | None:
        """Return the reply, if the request has one."""
        if self._runner:
            if isinstance(request, messages.Query):
                return messages.Result(self._runner.run(request))
            self._runner = None
            self._builder.graph.read_only(False)
            _limit_memory(None)
        match request:
            case messages.Snapshot():
                self._builder = Builder()  # which first frees what it took to build
                self._builder = Builder(request)
            case messages.DropNodes(None):
                self._builder = Builder()
            case messages.DropNodes(list(keys)):
                self._builder.drop_nodes(keys)
            case messages.AddNodes(nodes):
                self._builder.add_nodes(nodes)
            case messages.AddRelationships(relationships):
                self._builder.add_relationships(relationships)
            case messages.Finish():
                return self._builder.finish()
            case messages.Open():
                self._builder.index()
                self._runner = Runner(self._builder.graph)
                _limit_memory(self._most_memory)
                return messages.Ready()
        return None


def main() -> None:
    """Answer requests until the parent closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that kglite prints is taken for a reply
    lines: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(0, "rb"), lines), daemon=True).start()
    worker = Worker(most_memory=int(sys.argv[1]))
    decoder = msgspec.json.Decoder(messages.Request)
    while True:
        try:
            reply = worker.handle(decoder.decode(lines.get()))
        except MemoryError:
            os.abort()  # as kglite does
        except RecursionError:
            reply = messages.Failure("The query or a value is nested too deeply. Flatten it.")
        except QueryError as error:
            reply = messages.Failure(str(error))
        except BaseException as error:  # a Rust panic is not an `Exception`
            reply = messages.Failure(f"The Cypher engine failed: {error!r}")
        if reply is not None:
            replies.write(msgspec.json.encode(reply) + b"\n")
            replies.flush()


def _listen(requests: BinaryIO, lines: SimpleQueue[bytes]) -> None:
    """Read on a thread, to see the pipe close even in the middle of a query."""
    try:
        for line in requests:
            lines.put(line)
    finally:
        os._exit(0)


def _limit_memory(size: int | None) -> None:
    """Set the limit for queries, or lift it."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # reaching the limit aborts the process
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        with suppress(ValueError, OSError):  # the ceiling is lower, or macOS declines
            resource.setrlimit(resource.RLIMIT_DATA, (size or ceiling, ceiling))


if __name__ == "__main__":
    main()
