import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("How long from 9:40 am to 11:05 am?", "85"),
        ("How many minutes from 11:50 to 1:20?", "90"),
        ("How many hours is it from 10 pm to 6 am?", "8"),
        ("The train arrived at 11:05 am. It left at 9:40 am. How long did it take?", "85"),
        ("Al arrived at 08:47. His train left at 09:23. How long did he wait?", "36"),
        ("The power came on at 1:20 a.m. It had gone off at 11:35 p.m. How long was it off?", "105"),
        ("Al starts at 8 am and stops at 4:30 pm, with a 30-minute break. How many hours does he work?", "8"),
        ("How long is it from 9:12 am to 1:05 pm, in hours and minutes?", "3; 53"),
        ("A party ended at 7:30 pm, 2 hours after it began. What time did it begin?", "5:30 pm"),
        ("奶奶六点一刻开始打拳，七点差五分结束。她打了多少分钟？", "40"),
        ("Art starts at 9:00. We draw for 20 minutes and paint for 30 minutes. When does art end?", "9:50"),
        ("A ferry leaves at 8 am and docks at 10 am the next day. How many hours is the trip?", "26"),
        ("A film starts at 1:15 pm and lasts 80 minutes. What time does it end?", "2:35 pm"),
        ("A film ended at 12:20 a.m. It ran 1 hour 35 minutes. When did it start?", "10:45 pm"),
        ("It is five to eleven now. What time will it be in half an hour?", "11:25"),
        ("23:35 + 1 h 50 min = ?", "01:25"),
        ("Write 7:25 pm using the 24-hour clock.", "19:25"),
        ("下午三点半开始大扫除，打扫了40分钟，几点结束？", "下午4:10"),
        ("How long is it from quarter to nine to ten past eleven?", "145"),
        ("从三点半到五点是多少分钟？", "90"),
    ],
)
def test_times_need_no_solver(shown, text, answer):
    assert shown(text) == answer


def written(minutes):
    hour, minute = divmod(minutes % 1440, 60)
    return f"{hour % 12 or 12}:{minute:02} {'am' if hour < 12 else 'pm'}"


@given(st.integers(0, 1439), st.integers(1, 1439))
def test_a_planted_span_is_found_in_all_three_ways(shown, start, span):
    first, last = written(start), written(start + span)
    assert shown(f"How many minutes is it from {first} to {last}?") == str(span)
    assert shown(f"A show starts at {first} and lasts {span} minutes. When does it end?") == last
    assert shown(f"What time is {span} minutes before {last}?") == first


def test_a_story_gets_a_duration_in_the_place_of_two_times(solved, scripted):
    solver = scripted("mul q0 q1")
    solution = solved(
        "A pump runs from 7:40 am until 8:25 am at 30 litres a minute. How much does it move?", solver=solver
    )
    assert solver.stories == ["A pump runs for 45 minutes at 30 litres a minute. How much does it move?"]
    assert [(q.text, q.value) for q in solution.quantities] == [
        ("7:40 am", 460),
        ("8:25 am", 505),
        ("30", 30),
    ]
    assert solution.answers[0].exact == "1350"


@pytest.mark.parametrize(
    "text",
    [
        "Al saw a vet at 2:08 pm. His booking said 1:45 pm. How many minutes apart are they?",
        "A show with a 20-minute interval ran from 7:30 pm to 9:55 pm. How long was it?",
        "Al starts at 9:00. He reads for 20 minutes and draws for 30 minutes. When does he finish reading?",
        "A bus was 15 minutes late and arrived at 9:20. When was it due?",
        "Trams leave every 12 minutes from 06:30. What time does the fifth leave?",
        "A jet leaves at 9 am GMT and lands at 1 pm local time. How long is the flight?",
        "Al left at 3 pm on Monday and came back at 5 pm on Wednesday. How long was he away?",
        "Al starts at 7 and works for 3 hours. What time does he stop?",
    ],
)
def test_what_the_rules_can_not_settle_is_unsure(solved, text):
    assert solved(text, "add q0 1").status == "unsure"
