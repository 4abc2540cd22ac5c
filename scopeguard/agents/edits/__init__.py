"""From a tool call to the content that each file would have."""
