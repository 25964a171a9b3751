"""From live-text commentary to a settled-bet ledger."""
