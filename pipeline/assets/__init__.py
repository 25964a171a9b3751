"""Dagster assets: each reads, calls one function or SQL file, writes and reports."""
