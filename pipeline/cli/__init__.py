"""The xgbet command."""
