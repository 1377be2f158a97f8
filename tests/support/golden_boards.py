"""Puzzles and seeded games that every runtime must give, for ever."""

from minesweeper_desktop.rigs.protocol import wait_for_output

SEED = 7
# Typed lines, on a fresh handheld with that seed, and the game ID that they lead to.
GOLDEN_IDS = [
    (["new classic", "2 3 r"], "8x8:1,2,u5202000408008580"),
    (
        ["new medium", "16 16 r"],
        "16x16:15,15,u8040801088200428220000a281040080218080208000304200001008808c0a34",
    ),
    (["new classic", "puzzle 0"], "8x8:3,3,u2902800000822300"),
    (["puzzle 9999"], "8x8:3,3,u0201400502006840"),
    (["new 9 5 8", "puzzle 42"], "9x5:4,2,u08c000240228"),
    (
        ["new hard", "puzzle 1"],
        "30x16:14,7,u0418268d68a404150108000a3d0542000038900020080181082673341c"
        "0004100251406080a08011020030180028001c00388520000c0908000010c2",
    ),
]


def type_line(rig, line):
    rig.send_bytes(line.encode() + b"\r")
    echo = line.encode() + b"\r\n"

    def is_answered(output):
        assert b"Restarting" not in output, output.decode()
        return output.partition(echo)[2].endswith(b"? ")

    output = wait_for_output(rig, is_answered, 20_000)
    return output.partition(echo)[2].decode()


def assert_golden_boards(rig):
    wait_for_output(rig, lambda output: b"Press Enter" in output, 10_000)
    for lines, game_id in GOLDEN_IDS:
        for line in lines:
            type_line(rig, line)
        assert type_line(rig, "id").split()[0] == game_id
