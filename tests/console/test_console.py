"""The text console, on standard input and output and on the handheld's serial port.

Every test learns the state of the game from the printout alone.
"""

import random
import re
import tracemalloc
from itertools import chain, count, repeat

import pytest

from minesweeper_desktop.bot import Bot
from minesweeper_desktop.bot.reference_solver import get_neighbors
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN, InputDriver
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from support.console import (
    AGAIN,
    CLASSIC,
    EASY,
    HARD,
    INVITATION,
    LEVEL,
    MOVE,
    SEED,
    create_winning_script,
    deduce_board,
    each_level,
    find_cells,
    find_undecidable_cells,
    format_cell,
    open_console,
    parse_boards,
    parse_numbers,
    read_output,
    run_piped,
    run_script,
    send_line,
)
from support.sessions import create_nvm
from support.wasm_rig import WasmRig


@pytest.fixture(scope="module")
def opening():
    """The classic board after 4 4 R."""
    return parse_boards(run_piped(b"4 4 R\n"))[-1]


# Playing


@each_level
def test_a_logician_wins_from_the_printout(level):
    def script():
        answer = yield level.name
        assert f"Mines left: {level.mine_count}\n" in answer
        assert (yield from create_winning_script(level)).endswith(AGAIN)
        assert (yield "new game").endswith(LEVEL)

    run_script(script(), level=None)


@each_level
def test_a_move_is_column_then_row_from_one_and_a_flag_toggles(level):
    width, height = level.width, level.height
    text = run_piped(f"{width} 2 F\n1 {height} F\n{width} 2 F\n".encode(), level)
    assert [find_cells(board, "F") for board in parse_boards(text)] == [
        set(),
        {(1, width - 1)},
        {(1, width - 1), (height - 1, 0)},
        {(height - 1, 0)},
    ]
    flags = [level.mine_count - int(left) for left in re.findall(r"Mines left: (\d+)", text)]
    assert flags == [0, 1, 2, 1]


def test_the_last_cell_of_easy_is_an_opening():
    assert parse_boards(run_piped(b"10 10 R\n", EASY))[-1][9, 9] == " "


def test_everything_fits_in_80_columns():
    def script():
        answers = [(yield "help"), (yield "15 8 R")]
        guess = min(find_undecidable_cells(parse_boards(answers[1])[0], HARD))
        answers.append((yield f"{format_cell(guess)} R"))
        assert "You lost" in answers[-1]
        assert max(len(line) for answer in answers for line in answer.splitlines()) <= 80

    run_script(script(), HARD)


def test_a_chord_opens_around_a_satisfied_number(opening):
    around = get_neighbors(8, 8)
    deductions = deduce_board(opening)
    number = min(
        cell
        for cell, mines in parse_numbers(opening).items()
        if len(around[cell] & deductions.mines) == mines and around[cell] & deductions.safe
    )
    flags = around[number] & deductions.mines
    moves = ["4 4 R", *(f"{format_cell(cell)} F" for cell in flags), f"chord {format_cell(number)}"]
    after = parse_boards(run_piped("\n".join(moves).encode()))[-1]
    assert around[number] - parse_numbers(after).keys() == flags


def test_hints_alone_win_an_assisted_game():
    def script():
        assert "the first is free" in (yield "hint")
        answer = yield "4 4 R"
        while answer.endswith(MOVE):
            [board] = parse_boards(answer)
            hint = yield "hint"
            cell, *proof = [(int(y) - 1, int(x) - 1) for x, y in re.findall(r"(\d+) (\d+)", hint)]
            assert cell in deduce_board(board).safe
            assert set(proof) <= parse_numbers(board).keys()
            assert proof or "mine count" in hint
            answer = yield f"{format_cell(cell)} R"
        assert ", assisted!" in answer

    run_script(script())


def test_a_hint_points_out_a_wrong_flag(opening):
    flags = "".join(f"{format_cell(cell)} F\n" for cell in deduce_board(opening).safe)
    assert "is safe, so its flag is wrong" in run_piped(f"4 4 R\n{flags}hint\n".encode())


def test_the_post_mortem_matches_an_independent_solver(opening):
    deductions = deduce_board(opening)
    fatal, guessed, *unknown = sorted(find_undecidable_cells(opening))
    right, wrong = min(deductions.mines), min(deductions.safe)

    def script():
        yield "4 4 R"
        for cell in (right, wrong, guessed):
            before = yield f"{format_cell(cell)} F"
        answer = yield f"{format_cell(fatal)} R"
        assert f"You lost at {format_cell(fatal)}. You guessed" in answer
        assert answer.endswith(AGAIN)
        mines, review = parse_boards(answer)
        mine_mask = find_cells(mines, "X")
        assert len(mine_mask) == 10 and fatal in mine_mask
        assert all(
            len(get_neighbors(8, 8)[index] & mine_mask) == n
            for index, n in parse_numbers(opening).items()
        )
        expected = {
            "!": ({fatal}, "You guessed"),
            "s": (deductions.safe - {wrong}, "Safe"),
            "X": (deductions.mines - {right}, "Mine"),
            "?": (set(unknown), "Unknown"),
            "F": ({right}, "Right flag"),
            "w": ({wrong}, "Wrong flag"),
            "g": ({guessed}, "Guessed flag"),
        }
        for symbol, (group, text) in expected.items():
            assert find_cells(review, symbol) == group
            assert f"\n  {symbol}  " in answer
            assert (yield f"why {format_cell(min(group))}").startswith(text)
        assert (yield "why 4 4").startswith("Revealed: no mines")
        assert (yield "back") == before
        assert "provably a mine." in (yield f"{format_cell(max(deductions.mines))} R")

    run_script(script())


def test_new_keeps_a_given_level_unless_it_names_another():
    text = run_piped(b"4 4 R\nnew\nnew hard\n", EASY)
    assert [len(find_cells(board, "-")) for board in parse_boards(text)[2:]] == [100, 480]
    assert LEVEL not in text


def test_the_clock_runs_from_the_first_reveal():
    moves = re.findall(r"\? (\d+ \d+ R)", _record_winning_transcript())
    text = run_piped([move.encode() + b"\n" for move in moves], get_seconds=count(step=2).__next__)
    assert "You won in {}:{:02}.0, known board!".format(*divmod(2 * (len(moves) - 1), 60)) in text


def _record_winning_transcript():
    script = create_winning_script(CLASSIC)
    typed = next(script) + "\n"
    while "You won" not in (text := run_piped(typed.encode())):
        typed += script.send(text.split(MOVE)[-2] + MOVE) + "\n"
    return text


# Refusals

# With 4 4 revealed and 8 8 flagged.
ERROR_MESSAGES = {
    b"0 1 R": "x is out of range: 0 is not from 1 to 8.",
    b"9 1 R": "x is out of range: 9 is not from 1 to 8.",
    b"-1 1 F": "x is out of range: -1 is not from 1 to 8.",
    b"1 0 R": "y is out of range: 0 is not from 1 to 8.",
    b"1 99999999999999999999 F": "y is out of range: 99999999999999999999 is not from 1 to 8.",
    b"a 1 R": 'x must be a number, not "a".',
    b"- 1 R": 'x must be a number, not "-".',
    b"1 2.5 R": 'y must be a number, not "2.5".',
    b"1 1_0 R": 'y must be a number, not "1_0".',
    b"1 1 X": 'The mode must be R to reveal or F to flag, not "x".',
    b"4 4 R": "4 4 is already revealed.",
    b"8 8 R": "8 8 is flagged. To reveal it, first unflag it with 8 8 F.",
    b"4 4 F": "4 4 is revealed, so it cannot be flagged.",
    b"1 1": "A move is <x> <y> <R/F>",
    b"1 1 R R": "A move is <x> <y> <R/F>",
    b"n": "A move is <x> <y> <R/F>",
    b"chord 8 1": "A chord needs a number",
    b"chord 4 4": "A chord needs a number",
    b"chord 4": "Name one cell",
    b"why 1 1": "why works only after a loss.",
    b"back": "back works only after a loss.",
    b"new expert": 'There is no level "expert"',
    b"1 1 F" + b" " * 215 + b"x": "That line is too long",
    b"1 1 F\x00": "That line has stray bytes",
    b"\xff\xfe1 1 F": "That line has stray bytes",
    b"\x1b[2J1 1 F": "That line has stray bytes",
    "٣ 1 F".encode(): "That line has stray bytes",
}


@pytest.mark.parametrize("line", ERROR_MESSAGES, ids=lambda line: repr(line[:16]))
def test_a_refusal_gives_its_cause_changes_nothing_and_asks_again(line):
    text = run_piped(b"4 4 R\n8 8 F\n" + line + b"\nboard\n", is_interactive=True)
    *_, before, refusal, after, _ = text.split(MOVE)
    assert refusal.startswith(ERROR_MESSAGES[line]) and refusal.count("\n") == 1
    assert after == before


def test_an_unknown_level_is_asked_again():
    text = run_piped(b"expert\n4 4 R\n  Medium \n", level=None, is_interactive=True)
    _, first, second, game = text.split(LEVEL)
    assert first.startswith('There is no level "expert"')
    assert second.startswith('There is no level "4 4 r"')
    assert len(parse_boards(game)[0]) == 256


@pytest.mark.parametrize("line", ["yes", "1 1 R", "1 1 F", "hint", "chord 4 4"])
def test_after_the_game_only_new_game_or_quit_will_do(opening, line):
    def script():
        yield "4 4 R"
        ending = yield f"{format_cell(min(deduce_board(opening).mines))} R"
        assert (yield line) == "The game is over: answer new game or quit.\n" + AGAIN
        assert (yield "board") == ending
        assert len(find_cells(parse_boards((yield "New Game"))[0], "-")) == 64

    run_script(script())


# Bytes


@pytest.mark.parametrize(
    "typed",
    [
        b"medium\n5,2,R\n4, 15, F\n",
        b"medium\n5\t2\tR\n\t4 \t15,\tF\t\n",
        b"  MEDIUM  \n  5   2   r  \n4 15 f\n",
        b"medium\r5 2 R\r4 15 F\r",
        b"medium\r\n5 2 R\r\n4 15 F\r\n",
        b"\n\nmedium\n\r\n \n5 2 R\n\t\n,,\n4 15 F\n\n",
        b"\bmedium\n6\b5 2 F\x7fR\n4 15 \xc3\xa9\bF\n",
        b"medium\n5 2 R" + b"x" * 300 + b"\b" * 300 + b"\n4 15 F\n",
        b"\xef\xbb\xbfmedium\n5 2 R\n4 15 F\n",
        b"medium\n5 2 R\n4 15 F",
    ],
    ids=["commas", "tabs", "case", "CR", "CRLF", "blank", "erase", "erase-long", "BOM", "no-end"],
)
@pytest.mark.parametrize("bytewise", [False, True], ids=["whole", "bytewise"])
def test_the_way_of_typing_makes_no_difference(typed, bytewise):
    def answers(data):
        return re.sub(r"\? .*", "?", run_piped(data, level=None))

    plain = answers(b"medium\n5 2 R\n4 15 F\n")
    assert parse_boards(plain)[-1][1, 4] == " " and parse_boards(plain)[-1][14, 3] == "F"
    assert answers([bytes([byte]) for byte in typed] if bytewise else typed) == plain


@pytest.mark.parametrize("level", [None, CLASSIC])
def test_nothing_is_read_after_quit(level):
    assert run_piped(b"quit\nhelp\n", level).endswith("? quit\nGoodbye.\n")


def test_an_endless_line_is_refused_in_bounded_memory():
    tracemalloc.start()
    try:
        text = run_piped(chain(repeat(b"7" * 1000, 100), [b"\n1 1 F\n"]))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 50_000
    assert text.count("too long") == 1
    assert find_cells(parse_boards(text)[-1], "F") == {(0, 0)}


def test_noise_is_refused_in_plain_text_and_moves_nothing():
    noise = random.Random(1).randbytes(20_000)
    text = run_piped(b"4 4 R\n" + noise + b"\nboard\n")
    assert re.fullmatch(r"[ -~\n]*", text)
    assert "stray bytes" in text and "too long" in text
    assert parse_boards(text)[1] == parse_boards(text)[-1]


# The serial port


@pytest.fixture
def rig():
    with VirtualRig({"MINESWEEPER_SEED": SEED}, nvm=create_nvm()) as rig:
        open_console(rig)
        yield rig
        assert "Traceback" not in read_output(rig)


@each_level
def test_a_logician_wins_over_the_serial_port(rig, level):
    assert send_line(rig, "new").endswith(LEVEL)
    send_line(rig, level.name)
    script = create_winning_script(level)
    answer = None
    with pytest.raises(StopIteration):
        while True:
            answer = send_line(rig, script.send(answer))


def test_the_embedded_interpreter_holds_the_same_conversation(opening):
    fatal = format_cell(min(find_undecidable_cells(opening)))
    lines = ["4 4 R", "hint", "help", "8 8 f", "x\b9,1,r", "é", "7" * 230, "chord 4 4"]
    lines += [f"{fatal} R", "why 1 1", "back", "id", "new", "hard", "30 16 F"]
    lines += ["puzzle 5", "id", "stats", "new 9 9 10", "logic simple"]
    with WasmRig(nvm=_get_nvm_after("4 4 R")) as embedded, VirtualRig(nvm=embedded.nvm) as desktop:
        assert open_console(embedded) == open_console(desktop)
        for line in lines:
            assert send_line(embedded, line) == send_line(desktop, line)


def _get_nvm_after(line):
    with VirtualRig({"MINESWEEPER_SEED": SEED}, nvm=create_nvm()) as rig:
        open_console(rig)
        send_line(rig, line)
        return rig.nvm


def test_the_port_echoes_and_erases(rig):
    rig.send_bytes(b"12\x7f\b\b\xc3\xa9\x1b")
    assert read_output(rig) == "12\b \b\b \b??"


def test_the_joystick_finishes_a_typed_game(rig, opening):
    assert parse_boards(send_line(rig, "4 4 R")) == [opening]
    bot = Bot(InputDriver(rig))
    bot.join_game("classic")
    assert bot.numbers == parse_numbers(opening)
    assert bot.play_to_end()
    assert re.search(r"You won in .*\n3BV .*\nNew game or quit\? $", read_output(rig))


@pytest.mark.parametrize("key", ["\r", "\n", "5"])
def test_the_console_waits_for_a_key(key):
    with VirtualRig(nvm=create_nvm()) as rig:
        assert read_output(rig, 600) == INVITATION
        InputDriver(rig).tap_button(B_PIN)
        assert read_output(rig) == ""
        rig.send_bytes(key.encode())
        text = read_output(rig)
    assert find_cells(parse_boards(text)[0], "F") == {(3, 3)}
    assert text.endswith("Mines left: 9\n" + MOVE + key.strip())


def test_a_half_typed_move_is_judged_on_the_board_that_the_joystick_left(rig, opening):
    rig.send_bytes(b"4 4")
    assert read_output(rig) == "4 4"
    InputDriver(rig).tap_button(A_PIN)
    update = read_output(rig)
    assert parse_boards(update) == [opening] and update.endswith(MOVE + "4 4")
    assert "4 4 is already revealed." in send_line(rig, " R")


def test_a_half_typed_move_outlives_a_change_of_level(rig):
    send_line(rig, "new hard")
    rig.send_bytes(b"30 16")
    Bot(InputDriver(rig)).start_game("classic")
    assert len(parse_boards(read_output(rig))[-1]) == 64
    assert "x is out of range: 30 is not from 1 to 8." in send_line(rig, " R")


@pytest.mark.parametrize("lead", range(0, 200, 20))
def test_a_new_game_in_mid_answer_leaves_the_true_board_and_a_prompt(opening, lead):
    # A slow board spreads each answer over many passes of the loop.
    with VirtualRig({"MINESWEEPER_SEED": SEED}, nvm=create_nvm(), tick_cost_ms=2) as rig:
        open_console(rig)
        send_line(rig, "4 4 R")
        send_line(rig, f"{format_cell(min(deduce_board(opening).mines))} R")
        # Past the explosion, to the post-mortem, where A starts a new game.
        read_output(rig, 3700)
        rig.send_bytes(b"board\r")
        rig.run_for(lead)
        InputDriver(rig).tap_button(A_PIN)
        text = read_output(rig, 500)
    assert text.endswith(MOVE) and len(find_cells(parse_boards(text)[-1], "-")) == 64


def test_a_typed_move_cannot_be_made_on_a_paused_clock(rig):
    send_line(rig, "4 4 R")
    InputDriver(rig).tap_button(CLICK_PIN)
    send_line(rig, "8 8 F")
    rig.run_for(3000)
    assert rig.globals["session"].game.elapsed_seconds == 3


def test_a_host_that_stops_reading_never_stops_the_joystick(rig):
    rig.serial.reading = False
    rig.send_bytes(b"help\r" * 200)
    bot = Bot(InputDriver(rig))
    bot.start_game("easy")
    assert bot.play_to_end()
    rig.serial.reading = True
    text = read_output(rig, 5000)
    assert text.count("help\n") >= 199 and text.endswith(AGAIN)


def test_the_port_reopens_after_quit_without_losing_a_key(rig):
    send_line(rig, "1 1 F")
    rig.send_bytes(b"quit\r\n")
    assert read_output(rig) == "quit\nGoodbye.\n"
    rig.send_bytes(b"2 1 F\r")
    text = read_output(rig)
    assert text.startswith("Minesweeper") and MOVE + "2 1 F\n" in text
    assert find_cells(parse_boards(text)[-1], "F") == {(0, 0), (0, 1)}


def test_a_new_connection_gets_the_live_board_and_an_empty_line(rig, opening):
    send_line(rig, "4 4 R")
    rig.send_bytes(b"rubbish")
    read_output(rig)
    rig.serial.connected = False
    rig.run_for(50)
    rig.serial.connected = True
    assert parse_boards(open_console(rig)) == [opening]
    assert parse_boards(send_line(rig, "board")) == [opening]


def test_the_port_refuses_what_the_pipe_refuses(rig):
    send_line(rig, "4 4 R")
    before = parse_boards(send_line(rig, "8 8 F"))
    saved = rig.nvm
    for line, message in ERROR_MESSAGES.items():
        rig.send_bytes(line)
        assert f"\n{message}" in send_line(rig, "")
    assert parse_boards(send_line(rig, "board")) == before
    assert rig.nvm == saved


def test_ctrl_c_ends_the_program_with_the_panel_dark(rig):
    assert any(rig.leds)
    rig.send_bytes(b"4 4\x03")
    rig.run_for(50)
    assert not rig.is_running and not any(rig.leds)


def test_the_menu_leaves_no_trace_on_the_console(rig):
    driver = InputDriver(rig)
    driver.tap_button(CLICK_PIN)
    assert send_line(rig, "logic").startswith("logic\nThe class")
    assert send_line(rig, "logic").startswith("logic\nThe class")
    # Typing has closed the menu, so this opens and closes it again.
    driver.tap_button(CLICK_PIN)
    driver.tap_button(CLICK_PIN)
    assert read_output(rig) == ""
    driver.tap_button(B_PIN)
    assert "Mines left: 9" in read_output(rig)
