"""The signs of each language, as data."""
