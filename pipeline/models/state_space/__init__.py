"""The state-space machinery behind `dynamic`, `informed` and `blend`."""
