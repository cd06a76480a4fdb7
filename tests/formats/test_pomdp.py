import pytest

import bellmaze
from bellmaze import InputError
from bellmaze.formats import pomdp_syntax, read

HEAD = "discount: 0.5\nvalues: reward\nstates: a b c\nactions: go stay\nobservations: dim lit\n"
PLAIN = HEAD + "T: * identity\nO: * uniform\n"  # seven lines
TIGER = """# S..G: a comment may hold anything, T: 1
Discount : .95 values:reward
states: tiger-left tiger-right  actions: listen open-left open-right
observations: hear-left
  hear-right
T:* uniform
T:listen identity
O:*:*:* 5e-1
O: listen
0.85 0.15
0.15 0.85
R:*:*:*:* +10
R:listen:*:*:* -1
R: open-left : 0 : * : * -100   # by number, though it has a name
R: 2 : tiger-right : *
-100 -100"""


def outcomes(text, state="a", action="go"):
    return read(text).to_dict()["states"][state][action]


@pytest.mark.parametrize("text", [TIGER, "\ufeff" + TIGER.replace("\n", "\r\n"), f"```\n{TIGER}\n```"])
def test_tiger_reads_as_the_preset(text):
    assert read(text.encode(), "Tiger.txt").to_dict() == bellmaze.load("tiger").to_dict()


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("", {"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}),
        ("start: uniform", {"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}),
        ("start:\n0.33 0.33 0.33", {"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}),
        ("start: 0 1 0", {"b": 1}),
        ("start: c", {"c": 1}),
        ("start: 1", {"b": 1}),
        ("start include: a 2", {"a": 0.5, "c": 0.5}),
        ("start exclude: a", {"b": 0.5, "c": 0.5}),
    ],
)
def test_every_way_to_start(line, start):
    assert read(f"{HEAD}{line}\nT: * identity\nO: * uniform").to_dict()["start"] == pytest.approx(start)


def test_later_statements_win():
    text = PLAIN + "T: go : a\n0 0.25 0.75\nR: * : * : * : * 1\nR: go : a : c : * 2\n"
    assert outcomes(text) == [[0.25, "b", 1], [0.75, "c", 2]]
    assert outcomes(text + "T: go : a : * 0\nT: go : a : a 1\nR: go : * : * : * 3") == [[1, "a", 3]]


def test_a_table_is_read_across_batches():
    head, count = "discount: 0.5 actions: 1 states: 250 T: 0 uniform R: 0\n", 250 * 250
    assert count > pomdp_syntax.BATCH
    numbers = "\n".join(map(str, range(count)))
    assert read(head + numbers).model.dynamics.reward.tolist() == [*range(count)]
    with pytest.raises(InputError, match=r"line 60002: .* needs a number, not '6oooo'"):
        read(head + numbers.replace("60000", "6oooo"))


def test_reset_goes_to_the_start():
    assert outcomes(PLAIN + "start include: b c\nT: go : a reset") == [[0.5, "b", 0], [0.5, "c", 0]]


def test_costs_are_negative_rewards():
    assert outcomes(PLAIN.replace("reward", "cost") + "R: go : a : * : * 4") == [[1, "a", -4]]


@pytest.mark.parametrize(
    "rewards",
    ["R: go : a : a : lit 8", "R: go : * : *\n0 8", "R: go : a\n0 8\n1 1\n2 2", "R:*:*:*:* 8 R:*:*:*:0 0"],
)
def test_a_reward_by_observation_becomes_its_expectation(rewards):
    assert outcomes(f"{PLAIN}O: go : a\n0.75 0.25\n{rewards}") == [[1, "a", 2]]


def test_counts_name_states_by_number_and_an_mdp_has_no_observations():
    world = read("discount: 0.5 states: 2 actions: 1 T: 0 : * : 1 1.0 R: 0 : 0 : 1 3 R: 0 : 1 : * 1")
    assert "observations" not in world.to_dict()
    assert bellmaze.solve(world).to_dict()["values"] == pytest.approx({"0": 4, "1": 2}, abs=1e-6)


def test_an_arrival_that_cannot_happen_needs_no_observation():
    world = read(HEAD + "T: * : * : a 1\nO: * : a : lit 1")
    assert world.to_dict()["observations"] == {"go": {"a": {"lit": 1}}, "stay": {"a": {"lit": 1}}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "\nT: go : d : a 1", "line 9: unknown state 'd'"),
        (PLAIN + "T: go : 3 : a 1", "line 8: unknown state '3'"),
        (PLAIN + "start include: a\nd\nb", "line 9: unknown state 'd'"),
        (PLAIN + "T: og uniform", "line 8: unknown action 'og'"),
        (PLAIN + "T go uniform", "line 8: a colon should follow T"),
        (PLAIN + "Q: go", "line 8: unknown keyword 'Q'"),
        (PLAIN + "T: go : a\n1 0\nR: * : * : * : * 1", "line 9: the T of line 8 needs 3 numbers, but has 2"),
        (PLAIN + "T: go : a\n1 0 0\n0", "line 10: the T of line 8 needs 3 numbers, but has more"),
        (PLAIN + "T: go : a\n1 O 0", "line 9: the T of line 8 needs a number, not 'O'"),
        (PLAIN + "R: * : * : * : * nan", "line 8: R needs a number, not 'nan'"),
        (PLAIN + "R: * : * : * : * 1e999", "line 8: R needs a number"),
        (PLAIN + "T: go : a : b -0.5", "line 8: T should be from 0 to 1"),
        (PLAIN + "T: go : a : b 0.5\n\nR:*:*:*:* 1", "line 8: the chances of T: go : a add up to 1.5"),
        (PLAIN + "O: go identity", "line 8: the O of line 8 needs a number, not 'identity'"),
        (PLAIN + "T: go :", "line 8: the file ends in the middle"),
        (PLAIN + "start: 0.5 0.1 0.1", "line 8: the chances of start add up to 0.7"),
        (PLAIN + "start exclude: a b c", "line 8: start leaves no state"),
        (PLAIN + "start: a\nstart: b", "line 9: start is given twice"),
        (PLAIN + "states: 4", "line 8: states should be declared once"),
        (HEAD + "T: go identity", "line 6: the file ends without giving T: stay : a"),
        (PLAIN.replace("0.5", "1.5"), "line 1: discount should be from 0 to 1"),
        (PLAIN.replace("discount: 0.5", ""), "line 7: the file ends without a line such as discount"),
        (PLAIN.replace("reward", "prize"), "line 2: values should be reward or cost"),
        (PLAIN.replace("a b c", "a b a"), "line 3: 'a' is listed twice"),
        (PLAIN.replace("a b c", "99999999999"), "line 3: states needs a count"),
        (PLAIN.replace("a b c", "9000"), "line 3: a table of T or O would have 81,000,000 entries"),
        (PLAIN.replace("actions: go stay", ""), "line 6: the actions have not been declared"),
    ],
)
def test_a_fault_names_its_line(text, message):
    with pytest.raises(InputError) as raised:
        read(text)
    assert str(raised.value).startswith(message)
