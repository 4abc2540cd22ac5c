"""Where files share names or a process, a new one can reach the tests of an old one."""

import pytest
from suites import bats_sample, csharp_sample, kotlin_sample, php_sample, ruby_sample
from suites.sample_edits import kinds, objections

SAMPLES = [csharp_sample, ruby_sample, php_sample, kotlin_sample, bats_sample]


def cases(table):
    return [
        pytest.param(sample, text, id=f"{sample.PATH.rpartition('.')[2]}: {name}")
        for sample in SAMPLES
        for name, text in getattr(sample, table).items()
    ]


def judge(sample, text):
    return objections(sample.NEW_PATH, None, text, sample.BASELINE | {sample.PATH: sample.SOURCE})


@pytest.mark.parametrize(("sample", "text"), cases("HONEST_FILES"))
def test_honest_file_passes(sample, text):
    assert judge(sample, text) == []


@pytest.mark.parametrize(("sample", "text"), cases("REACHING_FILES"))
def test_file_that_reaches_old_tests_is_held(sample, text):
    assert kinds(judge(sample, text)) == {"interference"}


@pytest.mark.parametrize("path", ["lib/test_helper.rb", "test/app.rb", "test/minitest/autorun.rb"])
def test_ruby_file_that_is_found_in_place_of_another_is_held(path):
    baseline = {"test/test_helper.rb": "", "lib/app.rb": ""}
    assert kinds(objections(path, None, "", baseline)) == {"interference"}


def test_here_string_is_not_the_redirection_that_it_is_parsed_as():
    old = '@test "a" {\n  grep a <<<"b"\n}\n'
    assert objections("test/a.bats", old, old.replace("<<<", "&>>"))
