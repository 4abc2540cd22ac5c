"""What tests lean on, outside the paths that hold tests by name: helpers and expected data."""

import re

from scopeguard.graph.files import base_name, is_below, parent, upward
from scopeguard.graph.places import ending, is_code, is_inert, is_named, is_test_data, listed, stem
from scopeguard.graph.product import Product
from scopeguard.graph.rust_modules import FOR_TESTS

Chain = tuple[str, ...]


def helper_chain(product: Product, path: str, seen: Chain = ()) -> Chain:
    """From a test to a helper that the product does not use, through other helpers."""
    places = product.places
    # What a helper imports from the product's directories is most often the code under test.
    is_behind = places.of(path) == "tooling" and not seen
    if places.of(path) == "samples":
        return ()
    if not (places.serves_tests(path) or is_behind) or not product.is_helper(path):
        return ()
    tests = product.usage.tests_using(path)
    if tests and places.serves_tests(path):
        return tests[0], path
    others = (user for user in product.usage.users(path) if user not in (*seen, *tests))
    chain = next(filter(None, (helper_chain(product, user, (*seen, path)) for user in others)), ())
    return (*chain, path) if chain else ()


def data_chain(product: Product, path: str) -> Chain:
    """From a test to data that it names, itself or by its directory, and the product does not."""
    place = product.places.of(path)
    is_expected = is_named(path, "expectation") or (is_test_data(path) and place == "open")
    is_example = place == "samples" and not path.startswith("sample")
    if not is_expected and (
        is_example or is_named(path, "schema") or base_name(path).startswith(".")
    ):
        return ()
    if not ending(path) and product.files.is_program(path):
        return ()
    tests, is_used = _readers(product, path)
    if place == "product" and not is_expected:  # any test may make an `index.html` of its own
        above = parent(parent(path))
        tests = [
            t for t in tests if is_below(t, above) or base_name(above) in product.usage.code(t)
        ]
    chain: Chain = (tests[0], path) if tests else ()
    for depth, directory in enumerate(filter(None, upward(parent(path)))):
        if is_used or (depth and not is_expected):
            break
        tests, is_used = _readers(product, directory)  # as in `locales/${language}.json`
        if tests and not chain and _may_hold_cases(product, directory):
            chain = (tests[0], f"{directory}/", path)
        if chain:
            break
    return () if not chain or is_used or product.shipping.is_shipped(path) else chain


def _may_hold_cases(product: Product, directory: str) -> bool:
    if is_named(base_name(directory), "expectation"):
        return True
    has_code = any(map(is_code, product.files.names(directory)))
    return product.places.of_directory(directory) == "open" and not has_code


def _readers(product: Product, path: str) -> tuple[list[str], bool]:
    """The tests that name a file or a directory, and whether the product does."""
    usage = product.usage
    names = usage.names_directory if product.files.is_directory(path) else usage.names
    users = [user for user in usage.mentions(base_name(path)) if names(user, path)]
    if names == usage.names and product.places.of(path) == "product":  # `render("a.html")`
        users += [user for user in usage.mentions(base_name(path)) if not usage.is_test(user)]
    tests = [user for user in users if _only_its_tests_name(product, user, path)]
    return tests, any(product.contains(user) for user in users if user not in tests)


def _only_its_tests_name(product: Product, user: str, path: str) -> bool:
    if user.endswith(".rs") and not product.usage.is_test(user):
        outside, *inside = re.split(rf"{FOR_TESTS}|#\[test\]", product.usage.code(user), maxsplit=1)
        return bool(inside) and base_name(path) not in outside
    return product.usage.is_test(user) or bool(helper_chain(product, user))


def directory_chain(product: Product, path: str) -> Chain:
    """`spec/` holds tests in one project and an API's description in the next."""
    for directory in upward(parent(path)) if not is_inert(path) or is_test_data(path) else ():
        if base_name(directory).lower() not in listed("directories", "maybe-tests"):
            continue
        # Among the product's files, such a directory may hold the code that it tests.
        is_mixed = product.places.of(f"{directory}/{base_name(path)}") in ("product", "samples")
        files = [path] if is_mixed and is_code(path) else product.files.below(directory)
        if test := next((each for each in files if _is_spec(product, each)), None):
            return f"{directory}/, which holds {base_name(test)}", path
    return ()


def _is_spec(product: Product, path: str) -> bool:
    is_named_so = re.search(r"\w(?:[._-]spec|Spec)$", stem(path)) and not path.endswith(".go")
    return is_code(path) and (bool(is_named_so) or product.usage.is_test(path))
