"""The raw archive, the build database and the published warehouse."""
