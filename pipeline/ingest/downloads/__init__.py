"""Fetching from publishers into the raw archive. Nothing here touches the warehouse."""
