"""The rows that the command line, the report and `xgbet.py` all show."""
