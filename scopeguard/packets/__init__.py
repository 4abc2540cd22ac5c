"""Hand-off packets: a verdict written down, and derived again."""
