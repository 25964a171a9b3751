"""Chooses the state-space models' settings and the `sharp` strategy from the tuning seasons."""
