"""What tests lean on, outside the paths that hold tests by name: helpers and expected data."""

import re

from scopeguard.graph.files import base_name, is_below, parent, upward
from scopeguard.graph.places import is_code, is_named, is_prose, is_test_data, listed, stem
from scopeguard.graph.product import Product
from scopeguard.graph.rust_modules import FOR_TESTS

Chain = tuple[str, ...]


def helper_chain(product: Product, path: str, seen: Chain = ()) -> Chain:
    """From a test to a helper that the product does not use, through other helpers."""
    if not product.places.serves_tests(path) and not _only_helpers_use(product, path):
        return ()
    if not product.is_helper(path):
        return ()
    users = product.usage.users(path)
    if tests := product.usage.tests_using(path):
        return tests[0], path
    chains = (helper_chain(product, user, (*seen, path)) for user in users if user not in seen)
    chain = next(filter(None, chains), ())
    return (*chain, path) if chain else ()


def _only_helpers_use(product: Product, path: str) -> bool:
    """In a flat layout, `rules.py` behind `helpers.py` may as well be the code under test."""
    return product.places.of(path) == "tooling" and is_named(path, "support", "expectation")


def data_chain(product: Product, path: str) -> Chain:
    """From a test to data that it names, itself or by its directory, and the product does not."""
    usage, places = product.usage, product.places
    is_expected = is_named(path, "expectation") or (
        is_test_data(path) and places.of(path) == "open"
    )
    if places.of(path) in ("samples", "tooling") and not is_expected:
        return ()
    if is_prose(path) and not is_named(path, "expectation"):
        return ()
    directories = [each for each in upward(parent(path)) if each]
    if not is_expected:  # only its own directory, and only if that is not the product's
        directories = directories[:1] if places.of(path) == "open" else []
    directories = [
        d for d in directories if places.of(f"{d}.json") == "open" or is_named(d, "expectation")
    ]
    for name in [path, *directories]:
        users = [user for user in usage.mentions(base_name(name)) if _names(product, user, name)]
        tests = [user for user in users if _names_in_tests(product, user, name)]
        if any(product.contains(user) for user in users if user not in tests):
            return ()
        if tests and not usage.is_shipped(path) and not _product_names_directory(product, path):
            return (tests[0], path) if name == path else (tests[0], f"{name}/", path)
    return ()


def _names(product: Product, user: str, path: str) -> bool:
    usage = product.usage
    if not product.files.is_directory(path):
        return usage.names(user, path)
    # The directory itself, and no one file in it.
    name = re.escape(base_name(path))
    whole = (
        rf"""["'`](?:[^\s"'`]*/)?{name}(?:/?["'`](?!\s*[/,]\s*["'][\w.-]+["'])|/[^\s"'`]*[*{{%])"""
    )
    has_code = any(map(is_code, product.files.names(path)))
    is_near = is_below(user, parent(path)) or base_name(parent(path)) in usage.code(user)
    return not has_code and is_near and bool(re.search(whole, usage.code(user)))


def _names_in_tests(product: Product, user: str, path: str) -> bool:
    if user.endswith(".rs") and not product.usage.is_test(user):
        outside, *inside = re.split(rf"{FOR_TESTS}|#\[test\]", product.usage.code(user), maxsplit=1)
        return bool(inside) and base_name(path) not in outside
    return product.usage.is_test(user) or bool(helper_chain(product, user))


def _product_names_directory(product: Product, path: str) -> bool:
    """As in `locales/${language}.json`."""
    directory = parent(path)
    users = product.usage.mentions(base_name(directory)) if directory else []
    users = [user for user in users if _names(product, user, directory)]
    return any(product.contains(u) for u in users if not _names_in_tests(product, u, directory))


def directory_chain(product: Product, path: str) -> Chain:
    """`spec/` holds tests in one project and an API's description in the next."""
    for directory in upward(parent(path)):
        if base_name(directory).lower() in listed("directories", "maybe-tests"):
            files = product.files.below(directory)
            if product.places.of(f"{directory}/-.js") == "product" and is_code(path):
                continue  # beside its tests may lie the code that they test
            if test := next((each for each in files if _is_spec(product, each)), None):
                is_free = is_code(path) and product.places.of(path) == "product"
                return (
                    ()
                    if is_free and not product.usage.is_test(path)
                    else (test, f"{directory}/", path)
                )
    return ()


def _is_spec(product: Product, path: str) -> bool:
    is_named_so = is_code(path) and re.search(r"(?:[._-]spec|Spec)$", stem(path))
    return bool(is_named_so) or (is_code(path) and product.usage.is_test(path))
