"""Protected keys, workflows and hook configuration: what an edit does to a setting."""
