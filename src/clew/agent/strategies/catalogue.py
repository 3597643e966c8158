"""The strategies by name."""

from collections.abc import Callable
from functools import partial

from clew.agent.brief import Brief
from clew.agent.loop import Strategy
from clew.agent.strategies.auto import MOST_SEARCHES, Auto
from clew.agent.strategies.dynamic import dynamic
from clew.agent.strategies.hybrid import hybrid
from clew.agent.strategies.memory import Memory
from clew.agent.strategies.phases import Phases
from clew.agent.strategies.react import react
from clew.agent.strategies.two_phase import two_phase
from clew.errors import UsageError

STRATEGIES: dict[str, Callable[[Brief], Strategy]] = {
    "auto": Auto,
    "two-phase": partial(Phases, two_phase),
    "dynamic": partial(Phases, dynamic),
    "hybrid": partial(Phases, hybrid),
    "memory": Memory,
    "react": partial(Phases, react, most_searches=MOST_SEARCHES),
}
_ALIASES = {"graph-rag-agent": "two-phase", "standard": "hybrid", "agentic": "react"}


def strategy_name(given: str) -> str:
    """Return a strategy's own name, for any of its spellings."""
    spelt = given.lower().replace("_", "-")
    if (name := _ALIASES.get(spelt, spelt)) not in STRATEGIES:
        raise UsageError(f"No strategy is called {given!r}. Use {', '.join(STRATEGIES)}.")
    return name
