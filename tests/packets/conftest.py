from verify.conftest import check, evidence, reported, verified, verify  # noqa: F401
