"""Run a job in this process, as the commands do."""

import os
from datetime import datetime
from uuid import uuid4

from pipeline.definitions import defs
from pipeline.orchestration.instance import alive, clear_dead_runs, open_instance, register_seasons
from pipeline.storage.home import HOME_VARIABLE, Home


def run_job(
    home: Home,
    job: str,
    seasons: tuple[str, str],
    *,
    offline: bool,
    as_of: datetime | None = None,
    commentary: list[str] | None = None,
) -> None:
    os.environ[HOME_VARIABLE] = str(home.root)
    definition = defs.resolve_job_def(job)
    options = (
        (definition.run_config or {}).get("resources", {}).get("options", {}).get("config", {})
    )
    options = options | {
        "offline": offline,
        "as_of": as_of and as_of.isoformat(),
        "commentary": commentary,
    }
    run_id = str(uuid4())
    with open_instance(home) as instance, alive(home, run_id):
        clear_dead_runs(instance, home)
        definition.execute_in_process(
            instance=instance,
            run_id=run_id,
            tags=register_seasons(instance, home, *seasons) | {"xgbet/command": job},
            run_config={
                "resources": {"options": {"config": options}},
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
        )
