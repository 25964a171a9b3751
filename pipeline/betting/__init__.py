"""Pure rules: select, hold, stake, void, settle and judge."""
