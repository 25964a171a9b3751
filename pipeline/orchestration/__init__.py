"""Starting Dagster runs: from the command line, the schedule and the sensor."""
