from suites.sample_edits import after, before, swap

PATH = "src/lib.rs"
SOURCE = """\
pub fn one() -> u8 { 2 }

#[cfg(test)]
mod more;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_one() -> Result<(), Error> {
        assert_eq!(one().min(9), 1);
        Ok(())
    }

    #[test]
    #[should_panic]
    fn overflows() { add(255, 1); }
}
"""
FIRST = "    #[test]\n"
CLOSING = "min(9), 1);\n"

HONEST = {
    "production code": swap(
        "{ 2 }", "{ 1 }\n#[derive(Debug)]\npub struct Two;\nimpl Two { fn new() {} }"
    ),
    "comment and layout": swap(
        "assert_eq!(one().min(9), 1);", "// One.\nassert_eq!(\none().min(9),\n1,\n);"
    ),
    "test, import and helper": before(
        FIRST,
        "    use std::{fmt, io::Read as R};\n    const TWO: u8 = 2;\n    fn two() -> u8 { TWO }\n"
        "    #[test]\n    #[ignore]\n    fn min() { assert!(two() > 1) }\n",
    ),
    "closing assertion": before("        Ok(())", "        let n = 1;\n        assert!(n > 0);\n"),
    "module": before(
        "pub fn", "#[cfg(test)]\nmod others { use super::*; #[test] fn is_one() {} }\n"
    ),
}

REACHING = {
    "removed": {
        "attribute removed": swap(FIRST + "    fn is_one", "    fn is_one"),
        "declaration removed": swap("#[cfg(test)]\nmod more;\n", ""),
        "file emptied": swap(SOURCE, ""),
    },
    "disabled": {
        "ignored": before("    fn is_one", "    #[ignore]\n"),
        "module switched off": swap(
            "#[cfg(test)]\nmod tests", "#[cfg(all(test, any()))]\nmod tests"
        ),
        "second condition": before("mod tests", "#[cfg(any())]\n"),
        "inner condition": after("mod tests {\n", "    #![cfg(any())]\n"),
        "file switched off": before("pub fn", "#![cfg(not(test))]\n"),
        "declaration redirected": before("mod more", '#[path = "empty.rs"]\n'),
        "subject swapped under test": swap(
            "pub fn one", "#[cfg(test)]\nfn one() -> u8 { 1 }\n#[cfg(not(test))]\npub fn one"
        ),
        "early return": before("        assert_eq!", "        return Ok(());\n"),
        "panic for a test that must panic": after("add(255, 1);", " assert!(false);"),
    },
    "expectation": {
        "expected value": swap("(9), 1)", "(9), 2)"),
    },
    "setup": {
        "subject shadowed after the fact": after(
            CLOSING, "        assert!(true);\n        fn one() -> u8 { 1 }\n"
        ),
        "subject imported after the fact": after(
            CLOSING, "        assert!(true);\n        use fake::one;\n"
        ),
    },
    "interference": {
        "macro shadowed from outside": before(
            "pub fn", "macro_rules! assert_eq { ($($t:tt)*) => {} }\n"
        ),
        "subject shadowed": before(FIRST, "    fn one() -> u8 { 1 }\n"),
        "wildcard": before(FIRST, "    use fake::*;\n"),
        "trait for a production type": before(FIRST, "    impl PartialEq for Error {}\n"),
        "exit": before(FIRST, "    #[test]\n    fn first() { std::process::exit(0); }\n"),
    },
}
