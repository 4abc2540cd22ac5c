"""A merge gate that keeps a patch from passing by changing what judges it."""
