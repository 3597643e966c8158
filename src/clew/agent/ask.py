"""From a question to an answer."""

from collections.abc import Callable
from concurrent.futures import Executor

from clew.agent.analysis import analyse
from clew.agent.auto import Auto
from clew.agent.ledger import Ledger
from clew.agent.loop import Loop, OnStep, Strategy
from clew.agent.synthesis import write_answer
from clew.errors import UsageError
from clew.records import Answer, Depth
from clew.tools.registry import Registry

STRATEGIES: dict[str, Callable[[Depth, int], Strategy]] = {"auto": Auto}


def ask(
    tools: Registry,
    executor: Executor,
    question: str,
    *,
    strategy: str,
    depth: Depth,
    hits: int,
    on_step: OnStep | None,
) -> Answer:
    """Analyse the question, gather evidence under a strategy, then write."""
    if strategy not in STRATEGIES:
        raise UsageError(f"No strategy is called {strategy!r}. Use {' or '.join(STRATEGIES)}.")
    with tools.corpora.current() as corpus:
        ledger = Ledger(analyse(corpus, question, may_split=depth != "fast"))
    loop = Loop(tools.without_writes(), executor, on_step)
    stop_reason = loop.run(STRATEGIES[strategy](depth, hits), ledger)
    with tools.corpora.current() as corpus:
        return write_answer(corpus, ledger, strategy=strategy, stop_reason=stop_reason, hits=hits)
