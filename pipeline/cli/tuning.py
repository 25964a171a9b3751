"""`tune`."""

import json

from pipeline.cli.reading import open_warehouse
from pipeline.core.progress import say


def tune() -> None:
    """Reproduce the shipped settings from the tuning seasons, and print them as JSON.

    Example: xgbet tune > tuned.json
    """
    from pipeline.tuning import tune

    warehouse = open_warehouse()
    best_prices = warehouse.query(
        "select *, 0.0::double as commission from offers where bookmaker = 'Best price'"
    )
    print(json.dumps(tune.tune(warehouse.table("match_history"), best_prices, say), indent=2))
