"""Gitignore patterns in which doubt resolves toward review.

pathspec translates each pattern, and RE2 matches a whole list in one linear pass. The last
match is picked here, because pathspec's own backends disagree about `!`.
"""

from scopeguard.patterns.matcher import Matcher, deciding_text
from scopeguard.patterns.pattern import Pattern, fold, permitting, restricting

__all__ = ["Matcher", "Pattern", "deciding_text", "fold", "permitting", "restricting"]
