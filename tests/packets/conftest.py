from verify.conftest import check, evidence, verified, verify  # noqa: F401
