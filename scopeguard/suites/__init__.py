"""Reads test code. An edit passes only when a proof shows that it leaves old tests as they were.

    syntax/       bytes to `Code`: nodes with the roles that a language's query gives them
    units         statements as tests, groups, hooks and steps
    scopes, names what their names refer to
    match         two versions to a list of changes
    proofs/       one harmless kind of change a file
    interference  one lint for new code
    review        all of that over a whole patch

Importing this package loads no parser, so a patch without tests pays nothing for it.
"""
