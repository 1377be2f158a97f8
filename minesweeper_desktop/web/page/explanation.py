"""The words and the marks that explain a hint, a win or a cell of a lost board."""

from minesweeper.game.post_mortem import PostMortem
from minesweeper.game.results import format_performance, format_win
from minesweeper.game.session import Session
from minesweeper.hint import Hint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from minesweeper.game.state import GameState
    from minesweeper.jobs import Job

    # A mask, its CSS class, and what a screen reader adds to those cells' labels.
    Mark = tuple[int, str, str]


class Explanation:
    def __init__(self, text: str, marks: "tuple[Mark, ...]" = ()) -> None:
        self.text = text
        self.marks = marks


def explain_game(session: Session, is_new_best: bool) -> Explanation:
    """Return what to say while no cell of a post-mortem is chosen."""
    game = session.game
    if game.is_won:
        return Explanation(f"You won {format_win(game, is_new_best)} {format_performance(game)}.")
    if game.fatal_mask:
        return Explanation("You lost. Working out what could be known…")
    if session.hint:
        return _explain_hint(game, session.hint)
    if not game.board.revealed_mask:
        return Explanation("Reveal any cell: the first is free. From there, logic alone wins.")
    return Explanation("")


def explain_cell_job(
    game: "GameState", post_mortem: PostMortem, row: int, col: int
) -> "Job[Explanation]":
    cell_mask = game.grid.get_cell_mask(row, col)
    text = post_mortem.explain_cell(row, col) + "."
    subject = cell_mask, "subject", ""
    if cell_mask & game.board.revealed_mask:
        return Explanation(text + " Point at a hidden cell to see what could be known.")
    reason_mask = yield from post_mortem.find_reason_job(cell_mask)
    if reason_mask is None:
        return Explanation(text, (subject,))
    if cell_mask & post_mortem.proven_mask:
        proof = _describe_proof(game, reason_mask)
        return Explanation(f"{text} {proof}", (subject, (reason_mask, "proof", "in the proof")))
    # Of the two layouts, the one with a mine on this cell is drawn.
    mine_mask = game.board.mine_mask
    mine_mask ^= 0 if mine_mask & cell_mask else reason_mask
    return Explanation(
        f"{text} The numbers fit the dashed cells as drawn, and all reversed too. "
        f"{post_mortem.PROMISE_NOTE}.",
        (
            (reason_mask, "differs", "differs between the layouts"),
            (reason_mask & mine_mask, "possible", ""),
        ),
    )


def _explain_hint(game: "GameState", hint: Hint) -> Explanation:
    verdict = "is safe, so its flag is wrong" if hint.is_wrong_flag else "is safe"
    return Explanation(
        f"The outlined cell {verdict}. {_describe_proof(game, hint.clue_mask)}",
        ((hint.cell_mask, "safe subject", "safe"), (hint.clue_mask, "proof", "in the proof")),
    )


def _describe_proof(game: "GameState", clue_mask: int) -> str:
    if not clue_mask:
        return f"The mine count is the key: there are {game.params.mine_count} in all."
    return "The marked " + (
        "numbers prove it." if clue_mask & clue_mask - 1 else "number proves it."
    )
