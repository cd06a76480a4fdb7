import pytest

import bellmaze
from tests.published import assert_answers, checks


@pytest.mark.parametrize(("name", "check"), checks(lambda check: "sweeps" not in check))
def test_published_answer(name, check):
    result = bellmaze.evaluate(bellmaze.load(name), check.get("policy", "optimal"))
    assert_answers(result.to_dict(), check)
