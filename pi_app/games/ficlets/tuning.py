"""Tries a board and balances it, with the companion playing all four roles.

In the default board, a move averages two spaces, so the Owner's 43 take about 21 turns. The inner
rings are shorter, so their sums hold them back. Its sums come from `tune` with 300 games a pass,
with the Owner's rounded further. The balance holds for the companion only: an Owner who buys nobody
leaves the Trader and the Hunter with almost no income.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pi_app.games.ficlets import companion, rules
from pi_app.games.ficlets.board import MOST_MONEY, BoardRing, PaperBoard, Role
from pi_app.games.ficlets.model import Event, RollAgain, State

FAIR_SHARES = (0.15, 0.35)
GOOD_TURNS = (15, 30)
MOST_TURNS = 200
"""A game still going after this many is given up: no class would finish it."""
PASSES = 12
FIRST_STEP = 0.6
"""A role that wins 10 points too often has its sums raised by 6%. Later passes are gentler."""
ROUND_SUM = 50
TUNING_SEEDS = 1_000_000
"""Tuning uses seeds from here on, and a trial uses seeds from 0, so the two share no game."""


@dataclass(frozen=True, slots=True)
class Trial:
    wins: Counter[Role | None]
    turns: tuple[int, ...]
    """How many turns each player had in each game, sorted."""

    @property
    def shares(self) -> dict[Role, float]:
        return {role: self.wins[role] / len(self.turns) for role in Role}

    def turns_at(self, quantile: float) -> int:
        return self.turns[round(quantile * (len(self.turns) - 1))]

    @property
    def balanced(self) -> bool:
        fair = all(FAIR_SHARES[0] <= share <= FAIR_SHARES[1] for share in self.shares.values())
        return fair and GOOD_TURNS[0] <= self.turns_at(0.5) <= GOOD_TURNS[1]


def play_out(board: PaperBoard, seed: int) -> State:
    state, attempt = rules.opening(board)[0], 0
    while state.to_play and state.round <= MOST_TURNS:
        event = Event(state.to_play, companion.choose(board, state, seed, attempt))
        state, outcomes = rules.play(board, state, event)
        attempt = attempt + 1 if outcomes and isinstance(outcomes[-1], RollAgain) else 0
    return state


def trial(board: PaperBoard, games: int, first_seed: int = 0) -> Trial:
    ends = [play_out(board, first_seed + game) for game in range(games)]
    return Trial(Counter(end.winner for end in ends), tuple(sorted(end.round for end in ends)))


def tune(board: PaperBoard, games: int) -> Iterator[tuple[Trial, PaperBoard]]:
    """Yield each pass's trial and the board that it leads to. The first corner never changes."""
    scales, tuned = dict.fromkeys(Role, 1.0), board
    for done in range(PASSES):
        tried = trial(tuned, games, TUNING_SEEDS + done * games)
        step = FIRST_STEP * (1 - done / PASSES)
        for role, share in tried.shares.items():
            scales[role] *= 1 + step * (share - 1 / len(Role))
        tuned = _scaled(board, scales)
        yield tried, tuned


def _scaled(board: PaperBoard, scales: Mapping[Role, float]) -> PaperBoard:
    def scaled(ring: BoardRing, scale: float) -> BoardRing:
        first, *later = ring.corners
        sums = (min(round(amount * scale / ROUND_SUM) * ROUND_SUM, MOST_MONEY) for amount in later)
        second, third, last = sums
        return replace(ring, corners=(first, second, third, max(first, last)))

    return replace(board, rings={role: scaled(board.rings[role], scales[role]) for role in Role})
