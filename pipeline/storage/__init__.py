"""The user's home: raw archive, warehouse and journal."""
