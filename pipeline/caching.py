"""How pure code accepts a cache without knowing where it is kept."""

from collections.abc import Callable
from typing import Any

# Wraps a pure function, and may answer from memory when it has seen the same arguments.
Cache = Callable[[Callable[..., Any]], Callable[..., Any]]


def no_cache(function: Callable[..., Any]) -> Callable[..., Any]:
    return function
