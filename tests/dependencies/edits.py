def on(name, content, edits, neighbours=None):
    """Edits to one file, as `judge_kinds` takes them."""
    return [(kinds, name, content, old, new, neighbours or {}) for kinds, old, new in edits]
