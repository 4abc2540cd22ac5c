"""Hands work over: `verify` runs the checks, and a packet records it all for `replay`."""
