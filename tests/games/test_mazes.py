import numpy as np
import pytest

from sparring import SparringError
from sparring.games.pacman import Maze, Pacman

CLEAN = "%%%%%%\n%P.oG%\n%%%%%%\n"


def exits(game):
    return np.bitwise_count(game.board.exits)


def test_the_2007_maze_has_the_papers_facts(testbed):
    scale, is_open = (
        testbed.scale,
        np.array([[one != "%" for one in row] for row in testbed.maze.rows]),
    )
    assert is_open.shape == (29, 19)
    assert (scale.tick, scale.t_min, scale.t_max, scale.e_min, scale.e_max) == (2, 35, 320, 80, 227)
    assert exits(testbed).min() == 2
    assert not (is_open[1:, 1:] & is_open[:-1, 1:] & is_open[1:, :-1] & is_open[:-1, :-1]).any()


def test_the_2004_maze_has_187_cells_and_its_player_at_the_top():
    game = Pacman(maze="2004")
    assert (len(game.board.food), game.maze.find("P"), exits(game).min()) == (187, [(9, 0)], 2)


def test_the_arcade_maze_has_four_pills_and_no_dead_end(arcade):
    assert (len(arcade.maze.find("o")), exits(arcade).min()) == (4, 2)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("%", "#"),
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "\n\n" + CLEAN + "  \n\n",
        CLEAN.replace("G%", "G%  "),
        CLEAN.replace("G", "1").rstrip(),
    ],
)
def test_a_maze_as_people_save_it(saved, tmp_path):
    (tmp_path / "maze.lay").write_bytes(saved.encode())
    assert Maze.load(tmp_path / "maze.lay").rows == tuple(CLEAN.split())


def test_spaces_at_the_end_of_a_tunnel_are_cells():
    assert Maze.parse("%%%%%\n P.G \n%%%%%").rows[1] == " P.G "
    assert Maze.parse("%%%%%  \n P.G   \n%%%%%  ").rows[1] == " P.G "


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n%%%%%\n%P.G\n%%%%%", "line 3, column 5: the maze is ragged"),
        ("%.G%", "no player"),
        ("%PP.G%", "column 3: this is a second player"),
        ("%P.%", "no ghost"),
        ("%P G%", "no pellets"),
        ("%P.G%.%", "column 6: this pellet is unreachable"),
        ("%P.Gx", "column 5: 'x' is not a maze symbol"),
        (" \n", "empty"),
        ("PG" + "." * 98 + ("\n" + "." * 100) * 50, "5,100 open cells; the limit is 5,000"),
        ("PG" + "." * 999, "at most 1,000 cells wide"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_maze_is_refused_with_its_cause(text, message):
    with pytest.raises(SparringError, match=message):
        Pacman(maze=Maze.parse(text))


def test_each_maze_and_number_of_ghosts_has_its_own_history(testbed):
    games = [testbed, Pacman(ghosts=3), Pacman(maze="2004"), Pacman(maze=Maze.parse(CLEAN)), Pacman("arcade")]
    assert len({game.description.variant for game in games}) == len(games)
