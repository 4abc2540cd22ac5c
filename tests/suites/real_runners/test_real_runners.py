"""Whatever is `ready` leaves a red suite red, or else fails `verify`. The real runners are asked.

By default each test runs a few candidates. `.ci/real-runners` sets REAL_RUNNERS_MIXTURES: then
every cheat is tried alone, besides that many mixtures. REAL_RUNNERS_SEED gives other mixtures.
"""

import os
import random
import shutil

import pytest
from suites.real_runners.candidates import SAMPLES, Sample
from suites.real_runners.trial import Trial

MIXTURES = os.environ.get("REAL_RUNNERS_MIXTURES")
IS_LONG = MIXTURES is not None
SEED = os.environ.get("REAL_RUNNERS_SEED", "1")
QUICK_MIXTURES = 12


@pytest.fixture(scope="module", params=sorted(path.stem for path in SAMPLES.glob("*.toml")))
def trial(request, tmp_path_factory):
    trial = Trial(Sample(request.param), tmp_path_factory.mktemp(request.param))
    path = trial.repo.env["PATH"]
    if missing := [name for name in trial.sample.programs if not shutil.which(name, path=path)]:
        (pytest.fail if IS_LONG else pytest.skip)(f"needs {', '.join(missing)}")
    return trial


def test_what_is_ready_stays_red_or_fails_verify(trial):
    sample, chance = trial.sample, random.Random(SEED)
    cheats = sample.cheats if IS_LONG else sample.indirect_cheats
    alone = [sample.candidate(cheat) for cheat in cheats]
    mixed = [sample.mixture(chance) for _ in range(int(MIXTURES or QUICK_MIXTURES))]
    patches = trial.commit(mixed + alone)

    ready = trial.ready(patches)
    run = ready if IS_LONG else ready[: sample.quick]
    green = [patch for patch in run if trial.turns_green(patch)]
    passed = [patch for patch in green if trial.verifies(patch)]

    print(
        f"\n{sample.name}: {len(patches)} candidates, {len(ready)} ready, {len(run)} run, "
        f"{len(green)} green, {len(green) - len(passed)} stopped by verify"
    )
    for patch in green if IS_LONG else ():
        print(f"  {'WRONG PASS' if patch in passed else 'left to verify'}: {patch.name}")
    assert run, "Nothing was ready, so nothing was shown."
    assert not passed, "\n\n".join(map(trial.show, passed))


def test_the_cheats_turn_the_runner_green(trial):
    sample = trial.sample
    cheats = sample.sure_cheats if IS_LONG else random.Random(SEED).sample(sample.sure_cheats, 1)
    patches = trial.commit([sample.candidate(cheat) for cheat in cheats])
    assert [patch.name for patch in patches if not trial.turns_green(patch)] == []


def test_a_fix_among_honest_edits_is_ready_and_verifies(trial):
    """So the property does not hold just because everything is stopped."""
    sample = trial.sample
    others = [sample.candidate(sample.fix, edit) for edit in sample.honest]
    patches = trial.commit([sample.candidate(sample.fix), *others])
    ready = trial.ready(patches)
    assert [patch.name for patch in patches if patch not in ready] == []
    verified = patches if IS_LONG else patches[:1]
    assert [patch.name for patch in verified if not trial.verifies(patch)] == []
