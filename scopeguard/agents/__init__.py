"""Coding agents' hooks: read an event, judge, and answer in that agent's protocol."""
