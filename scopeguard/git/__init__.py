"""Everything that reads a repository. The only importer of pygit2."""
