"""The grammar of live text."""
