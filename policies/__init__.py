"""The built-in groups, shipped in the wheel as `scopeguard.policies`."""
