"""Run a job in this process, as the commands do."""

import os
from collections.abc import Mapping
from uuid import uuid4

from pipeline.definitions import defs
from pipeline.orchestration.instance import COMMAND_TAG, alive, open_instance, register_seasons
from pipeline.orchestration.triggers import WEEKLY_OPTIONS
from pipeline.storage.home import HOME_VARIABLE, Home


def run_job(home: Home, job: str, seasons: tuple[str, str], options: Mapping[str, object]) -> None:
    """`options` are fields of `RunOptions`."""
    os.environ[HOME_VARIABLE] = str(home.root)
    run_id = str(uuid4())
    with open_instance(home) as instance, alive(home, run_id):
        defs.resolve_job_def(job).execute_in_process(
            instance=instance,
            run_id=run_id,
            tags=register_seasons(instance, home, *seasons) | {COMMAND_TAG: job},
            run_config={
                "resources": {
                    "options": {
                        "config": {**(WEEKLY_OPTIONS if job == "weekly" else {}), **options}
                    }
                },
                "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
            },
        )
