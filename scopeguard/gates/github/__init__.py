"""The merge gate on GitHub: finds the revisions and reviews, calls judge, posts the verdict."""
