def signers(keys, *names):
    rows = [f'"@{name}" = "{(keys / f"{name}.pub").read_text().strip()}"' for name in names]
    return "\n".join(["", "[signers]", *rows, ""])


def approve(repo, keys, *words, name="owner"):
    return repo.run("approve", *(words or ["main..HEAD"]), "--key", keys / name)
