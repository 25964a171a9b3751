"""Simulated seasons with known true strengths, in the publishers' file formats."""
