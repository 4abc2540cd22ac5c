"""Runs the baseline's checks on the candidate's code, and records the evidence."""
