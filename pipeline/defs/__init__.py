"""Dagster's assets by stage, and the jobs, schedule and sensor that run them."""
