"""Who may approve, and what an approval covers. Reviews arrive here as data."""
