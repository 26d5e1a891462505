import polars as pl
import pytest

from sparring import SparringError, import_attempts
from sparring.attempts.reading import read_attempts
from sparring.director.opening import open_game

FULL = """player,context,outcome,duration,margin,origin,enemies,speed,armour,Coins,note,forecast
ann,level 1,won,41.5,0.25,,3,1.5,none,-7,fine,0.9
ann,,caught,,,bot,,,,,,0.1
"b""o\\b",9,Timeout,90,1.0000001,Pilot,20.0,0.5,HEAVY,12.5,slow,0.5
"""


def test_every_kind_of_column(game, table, stored):
    done = import_attempts(game, table(FULL))
    assert (done.added, done.players, done.measures, done.ignored_columns) == (3, 2, ["Coins"], ["note"])
    rounds = stored("ann") + stored('b"o\\b')
    assert [one.context for one in rounds] == ["level 1", None, "9"]
    assert [one.setup.knobs for one in rounds] == [
        {"enemies": 3, "Speed": 1.5, "armour": "none"},
        {"enemies": 6, "Speed": 1.0, "armour": "light"},
        {"enemies": 20, "Speed": 0.5, "armour": "heavy"},
    ]
    assert [one.result.model_dump(exclude_defaults=True) for one in rounds] == [
        {"duration": 41.5, "outcome": "won", "margin": 0.25, "measures": {"Coins": -7}},
        {"duration": 0, "outcome": "caught", "origin": "bot"},
        {"duration": 90, "outcome": "timeout", "margin": 1, "origin": "pilot", "measures": {"Coins": 12.5}},
    ]
    assert [(one.setup.player, one.setup.number, one.setup.mode) for one in rounds[1:]] == [
        ("ann", 2, "watch"),
        ('b"o\\b', 1, "watch"),
    ]


def test_the_users_own_names_come_from_the_options_and_the_games_file(command, game, table, stored):
    log = '[log]\ncolumns = { player = "who", round = "match", Speed = "pace" }\noutcomes = { 1 = "won" }'
    game.write_text(game.read_text() + log)
    path = table("Who;World;Stage;Cleared;Pace;Foes\nann;ice;2;1,0;1,25;4\nann;ice;3;0;2;5\nann;;;x;1;1\n")
    options = ["context=world+stage", "Outcome=cleared", "enemies=foes"]
    outcomes = ["--outcome", "0=caught", "--outcome", "x=ignore"]
    said = command.output("import", game, path, *(f"--column={one}" for one in options), *outcomes)
    assert "Read 2 rounds of 1 player.\nLeft out 1 row.\n" in said and "at their start: armour." in said
    assert [(one.context, one.result.outcome, one.setup.knobs["Speed"]) for one in stored("ann")] == [
        ("ice 2", "won", 1.25),
        ("ice 3", "caught", 2),
    ]
    log = table("who,match,duration\nann,1,30\nann,2,50\n", "log.csv")
    assert command.json("interest", log, "--game", game)[0]["rounds"] == 2


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("outcome", "fled", "column outcome: expected one of caught, won, timeout, quit .*, found 'fled'"),
        ("outcome", "", "column outcome: .* found an empty cell"),
        ("player", " ", "column player: expected a name"),
        ("context", "x" * 201, "column context: expected a name of 1 to 200"),
        ("enemies", "21", "column enemies: expected a whole number from 1 to 20, found '21'"),
        ("enemies", "2.5", "column enemies: expected a whole number from 1 to 20, found '2.5'"),
        ("speed", "fast", "column speed: expected a number from 0.5 to 2.0, found 'fast'"),
        ("speed", "inf", "column speed: expected a number from 0.5 to 2.0, found 'inf'"),
        ("armour", "plate", "column armour: expected one of 'none', 'light', 'heavy', found 'plate'"),
        ("enemies", "#N/A", "column enemies: expected a whole number from 1 to 20, found '#N/A'"),
        ("speed", "#DIV/0!", "column speed: expected a number from 0.5 to 2.0, found '#DIV/0!'"),
        ("armour", "#N/A", "column armour: expected one of .*, found '#N/A'"),
        ("player", "#REF!", "column player: expected a name, found '#REF!'"),
        ("context", "#N/A", "column context: expected a name, found '#N/A'"),
        ("origin", "#N/A", "column origin: expected one of .*, found '#N/A'"),
        ("margin", "135%", "column margin: expected a margin from 0 to 1, found '135%'"),
        ("origin", "alien", "column origin: expected one of person, bot, pilot, found 'alien'"),
        ("margin", "35", "column margin: expected a margin from 0 to 1, found '35'"),
        ("duration", "-1", "column duration: expected a duration from 0 up, found '-1'"),
        ("coins", "1O", "column coins: expected a number such as 1.5, found '1O'"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(game, table, stored, column, cell, message):
    good = {"player": "ann", "outcome": "won", "context": "a", "enemies": "2", "speed": "1", "armour": "none"}
    good |= {"origin": "person", "margin": "0.5", "duration": "3", "coins": "1"}
    rows = [good, *[good.values()] * 5, (good | {column: cell}).values(), good.values()]
    path = table("\n".join(map(",".join, rows)))
    with pytest.raises(SparringError, match=f"attempts.csv, line 7, {message}.*\nMend it"):
        import_attempts(game, path)
    assert stored("ann") == []
    done = import_attempts(game, path, skip_spoiled=True)
    assert (done.added, done.skipped_cells) == (7 if column in ("margin", "duration", "coins") else 6, 1)
    assert f"Skipped 1 spoiled cell: 1 in column {column}, as on line 7: expected" in " ".join(
        done.sentences()
    )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("who,outcome\nann,won", {}, "no column called player. Name yours with --column player=NAME"),
        ("player,outcome\n", {}, "the table has no rounds"),
        ("player,outcome\nann,won", {"columns": {"speed": "pace"}}, "no column called pace"),
        ("player,outcome\nann,won", {"columns": {"sped": "pace"}}, "columns.sped: must be one of .* Speed"),
        ("player,outcome\nann,1", {"skip_spoiled": True}, "as in --outcome died=caught"),
        (
            "player,outcome\na,Lost it\nb,Lost it\na,x",
            {},
            r"'Lost it' \(2 rows\), 'x' .*\n.*--outcome 'Lost it=c",
        ),
    ],
)
def test_a_table_that_does_not_fit_says_why(game, table, text, options, message):
    with pytest.raises(SparringError, match=message):
        import_attempts(game, table(text), **options)


def test_a_misspelt_column_in_the_games_file_is_refused(game, table):
    game.write_text(game.read_text() + 'log.columns.sped = "pace"')
    with pytest.raises(SparringError, match=r"log\.columns\.sped: must be one of"):
        import_attempts(game, table(FULL))


@pytest.mark.parametrize("written", ["90", "1:30"])
def test_a_few_durations_among_many_blanks(game, table, stored, written):
    import_attempts(game, table("player,outcome,duration\n" + "ann,caught,NA\n" * 3 + f"ann,won,{written}"))
    assert [one.result.duration for one in stored("ann")] == [0, 0, 0, 90]


def test_a_goal_on_the_duration_needs_it_where_the_round_ran_its_course(game, table):
    game.write_text('name = "run"\ngoal = { measure = "duration", target = 45, harder = "down" }')
    text = "player,outcome,duration\nann,quit,\nann,timeout,\nann,caught,30\n"
    assert import_attempts(game, table(text)).added == 3
    with pytest.raises(SparringError, match="line 5, column duration: expected a duration, as the goal is"):
        import_attempts(game, table(text + "ann,caught,\n"))


def test_a_data_frame_with_types_of_its_own(game, stored):
    game.write_text('name = "cards"\nknobs.decks = { choices = [1, 2.5, "all"] }')
    columns = {"player": [7, 7], "outcome": [True, False], "decks": [2.5, 1], "tags": [["a"], []]}
    frame = pl.DataFrame(columns | {"time (walk)": [1, 2], "time (fly)": [3, None]}, strict=False)
    import_attempts(game, frame, outcomes={"true": "won", "false": "caught"})
    assert [(one.setup.knobs["decks"], one.result.outcome, one.result.measures) for one in stored("7")] == [
        (2.5, "won", {"time (walk)": 1, "time (fly)": 3}),
        (1, "caught", {"time (walk)": 2}),
    ]


def test_a_margin_may_be_a_percentage(game, table, stored):
    import_attempts(
        game, table("player,outcome,margin\nann,won,79%\nann,won,2.5 %\nann,won,0.5\nann,won,#N/A")
    )
    assert [one.result.margin for one in stored("ann")] == pytest.approx([0.79, 0.025, 0.5, None])


@pytest.mark.parametrize(
    ("title", "times"),
    [
        ("Timestamp", ["28.02.2026 23:50", "01.03.2026 00:07", "01.03.2026 13:00", "02.03.2026 01:00"]),
        ("when", ["12/31/25 11:00 AM", "1/2/26 12:10 AM", "1/2/26 9:00 AM", "1/2/26 1:00 PM"]),
        ("day", ["2025-12-31T10:00:01Z", "2025-12-31T10:00:02.5Z", "2026-01-02", "2026-02-01"]),
        ("played_at", [1700000000, 1700000100, 1700000200, 1700000300]),
    ],
)
def test_a_column_of_times_must_agree_with_the_order_of_the_rows(game, table, title, times):
    def warnings(*order):
        rows = [f"{player},won,{times[place]}" for player in ("ann", "bob") for place in order]
        path = table("\n".join([f"player,outcome,{title}", *rows]))
        return read_attempts(path, open_game(game).description).reading.warnings

    assert warnings(0, 1, 2, 3) == []
    (warning,) = warnings(0, 1, 3, 2)
    assert f"By the column {title}, 2 of the rounds" in warning and "line 5" in warning
    with pytest.raises(SparringError, match=f"column {title}, the newest rounds come first, as on line 3"):
        warnings(3, 2, 1, 0)
