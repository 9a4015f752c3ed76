"""People who play three rounds with their marbles, say their stands, and never touch a button.

They keep their own true score and do not listen. The arbiter gets the messages that vision
would send of them, with vision's mistakes.
"""

import math
import random
from collections import Counter, deque
from dataclasses import dataclass, replace

from pi_app.games import registry
from pi_app.messages.observations import ClipEnded, DropBegun, DropCalled, HandsMoved
from tests.pi_app.arbiter.table import MARBLES, Table

ROUNDS = 3
WARDROBE = (1.5, 1.5, 1.5, 3, 10, 10)
"""How far people differ in each number of skin and sleeve, where one person's scatter by 1."""


@dataclass(frozen=True, kw_only=True)
class Habits:
    """Each is a share of the drops, the moves or the games."""

    filmed: bool = False
    """It is `play` over a film, with one target. If not, a marble proposes each target."""
    neighbours: float = 0.5
    same_sleeves: float = 0.1
    side_degrees: float = 15
    no_side: float = 0.02
    no_sleeve: float = 0.05
    only_skin: float = 0.3
    wild_side: float = 0.01
    wrong_arm: float = 0.01
    unsure: float = 0.02
    right_guesses: int = 4
    """Unsure calls have the right first guess so many times, for three times that they do not."""
    phantom: float = 0.01
    """Vision asks about a drop that never was."""
    revised: float = 0.01
    missed_spill: float = 0.0
    out_of_turn: float = 0.015
    for_fun: float = 0.01
    second_try: float = 0.2
    """Of the spills and sloppy-drops."""
    whim: float = 0.1
    """A player does the opposite of what the position calls for."""
    late_marble: float = 0.2
    miscounted: float = 0.04
    left_miscounted: float = 0.3
    unseen_marble: float = 0.05
    """Of the games: the camera never sees one of the marbles."""


TIDY = Habits(filmed=True, neighbours=0, out_of_turn=0, for_fun=0, second_try=0, miscounted=0)
"""People who keep to the rules and sit apart, on a film."""
AS_FILMED = replace(TIDY, unsure=0.01, right_guesses=27, phantom=0.003)
"""The same people, where vision is unsure about as often as it is on rendered films."""


class SeatedGame:
    def __init__(self, seed, habits):
        self.habits, self.chance = habits, random.Random(seed)
        colours = MARBLES[: self.chance.choice([2, 3, 4, 6])]
        self.names = tuple(colour.capitalize() for colour in colours)
        self.seats, self.sleeves = self.sit_down(), self.dress()
        self.unseen = self.chance.choice(self.names) if self.happens(habits.unseen_marble) else ""
        self.target = self.chance.randint(8, 12)
        self.truth = registry.read(f"players: {', '.join(self.names)}\nbroke: plays-on")
        self.host = Table(
            players=self.names,
            target=self.target,
            unattended=habits.filmed,
            house_rules={"broke": "plays-on"},
        )
        self.places, self.to_move = {}, deque()
        self.throwers, self.turns, self.asked_about, self.calls_by_index = {}, set(), set(), {}
        """Calls go by their times. The turns are those that counted."""
        self.log = []

    def happens(self, share):
        return self.chance.random() < share

    def sit_down(self):
        count, first = len(self.names), self.chance.uniform(0, 360)
        bearings = [first + seat * 360 / count for seat in range(count)]
        if self.happens(self.habits.neighbours):
            for seat in range(1, count, 2):
                bearings[seat] = bearings[seat - 1] + self.chance.uniform(10, 30)
        return dict(zip(self.names, bearings, strict=True))

    def dress(self):
        sleeves = [[self.chance.gauss(0, spread) for spread in WARDROBE] for _ in self.names]
        if self.happens(self.habits.same_sleeves):
            one, other = self.chance.sample(range(len(sleeves)), 2)
            sleeves[one] = sleeves[other]
        return dict(zip(self.names, sleeves, strict=True))

    # The game

    def play(self):
        for played in range(ROUNDS):
            if self.truth.over:
                break
            if played and not self.habits.filmed:
                self.propose_target()
            self.truth.play(f"target {self.target}")
            while name := self.truth.state()["to_play"]:
                self.take_turn(name)
            self.to_move += [(name, 0) for name in self.names]
            self.move_marbles()
        self.host.wait(3)
        if self.habits.filmed:
            self.host.tell(ClipEnded())
        self.note_calls()
        return self

    def propose_target(self):
        self.target, name = self.chance.randint(8, 12), self.chance.choice(self.seen_names())
        self.set_down(name, self.target)
        self.host.listen()
        self.set_down(name, 0)

    def seen_names(self):
        return [name for name in self.names if name != self.unseen]

    def take_turn(self, name):
        if self.would_stand(name):
            self.log.append(self.truth.play(f"{name} stand"))
            self.host.wait(2)
            return
        if self.happens(self.habits.out_of_turn):
            self.throw(self.chance.choice([n for n in self.names if n != name]), counts=False)
        if self.happens(self.habits.for_fun):
            self.throw(self.chance.choice(self.names), counts=False)
        if self.happens(self.habits.phantom):
            self.move_marbles()
            self.call(
                DropCalled(self.chance.choice([(), ("spill",), (3, 9)]), sure=False), None, False
            )
        before = self.truth.now
        drop = self.throw(name, counts=True)
        self.truth.play(f"{name} {drop}")
        self.plan_moves(name, before)
        tries_again = not isinstance(drop, int) and self.happens(self.habits.second_try)
        if tries_again and self.truth.state()["to_play"] not in (name, None):
            self.throw(name, counts=False)

    def would_stand(self, name):
        state = self.truth.state()
        if not state["may_stand"]:
            return False
        steps = state["steps"]
        leads = steps[name] == max(at or 0 for at in steps.values())
        is_near = self.target - steps[name] < 6
        return (leads and is_near) != self.happens(self.habits.whim)

    # Drops

    def throw(self, name, *, counts):
        habits, chance = self.habits, self.chance
        drop = chance.choice(["spill", "sloppy"]) if self.happens(0.08) else chance.randint(1, 12)
        self.move_marbles(leaving=self.happens(habits.late_marble))
        self.log.append(f"{name} {drop}" + ("" if counts else " (nobody's turn)"))
        if drop == "spill" and self.happens(habits.missed_spill):
            return drop
        other = chance.choice([number for number in range(1, 13) if number != drop])
        arm = self.arm_of(name)
        if self.happens(habits.unsure):
            guesses = chance.choice(
                [(drop, other)] * habits.right_guesses + [(other, drop), (other,), ()]
            )
            self.call(DropCalled(guesses, sure=False, **arm), name, counts)
        elif self.happens(habits.revised):
            self.call(DropCalled((other,), sure=True, **arm), name, counts)
            self.host.tell(DropCalled((drop,), sure=True, revises=True))
        else:
            self.call(DropCalled((drop,), sure=True, **arm), name, counts)
        return drop

    def arm_of(self, name):
        habits, chance = self.habits, self.chance
        if self.happens(habits.wrong_arm):
            name = chance.choice([other for other in self.names if other != name])
        spread = 360 if self.happens(habits.wild_side) else habits.side_degrees
        side = math.radians(chance.gauss(self.seats[name], spread))
        sleeve = tuple(chance.gauss(number, 1) for number in self.sleeves[name])
        sleeve = sleeve[:3] if self.happens(habits.only_skin) else sleeve
        self.log.append(f"  arm of {name}, {math.degrees(side) - self.seats[name]:.0f} degrees off")
        if self.happens(habits.no_side):
            self.log.append("  no arm")
            return {}
        return {"side": side, "sleeve": None if self.happens(habits.no_sleeve) else sleeve}

    def call(self, called, thrower, counts):
        host = self.host.tell(HandsMoved(over_board=True)).tell(DropBegun()).wait(2)
        at = host.now
        self.throwers[at] = thrower
        self.turns |= {at} if counts else set()
        host.send(HandsMoved(over_board=False))
        host.tell(called)
        self.log.append(f"  call {called}: {host.lately}")
        if is_question_of_a_drop(host.lately):
            self.asked_about.add(at)
        self.note_calls()

    # Marbles

    def plan_moves(self, name, before):
        """Queue the moves for a drop. A marble that is in the way is first set aside."""
        moves = self.truth.position().moves
        if not before.steps or not moves or moves[0].player != name:
            return
        is_out = self.truth.now.steps and self.truth.state()["steps"][name] is None
        if is_out or not moves[0].end or moves[0].end > self.target:
            self.to_move += [(name, 0)] if self.truth.now.steps else []
            return
        if self.truth.move(len(self.truth) - 1).drop == 5:
            return
        end, displaced = moves[0].end, [m for m in moves[1:2] if m.start == moves[0].end]
        self.to_move += [(move.player, 0) for move in displaced if move.player != name]
        if self.happens(self.habits.miscounted):
            self.to_move.append((name, min(max(end + self.chance.choice([-1, 1]), 1), 12)))
            self.to_move += [] if self.happens(self.habits.left_miscounted) else [(name, end)]
        else:
            self.to_move.append((name, end))
        self.to_move += [(move.player, move.end) for move in displaced if move.player != name]

    def move_marbles(self, *, leaving=False):
        """Make the moves that are queued, but for the last if it is left for the next throw."""
        while len(self.to_move) > leaving:
            self.set_down(*self.to_move.popleft())

    def set_down(self, name, spool):
        in_the_way = [other for other, at in self.places.items() if at == spool and other != name]
        lifted = [(name, 0)] if spool and self.happens(0.5) else []
        for who, at in (*((other, 0) for other in in_the_way if spool), *lifted, (name, spool)):
            if self.places.get(who, 0) != at:
                self.places[who] = at
                spools = {
                    self.places[n]: n.lower() for n in self.seen_names() if self.places.get(n)
                }
                self.host.arrange(spools)
                self.log.append(f"    {who} to {at}: {self.host.lately}")
                self.host.wait(1)
                self.note_calls()

    # The result

    def note_calls(self):
        """Note which call each event came from, while the ledger still remembers."""
        ledger = self.host.arbiter._host.playing.ledger
        length = len(ledger.match)
        known = {index: at for index, at in self.calls_by_index.items() if index < length}
        for index in range(max(length - 23, 0), length):
            call = ledger.call_at(index)
            known[index] = call.at if call else None
        self.calls_by_index = known

    def counts(self):
        """Compare the scoresheet at the end with the truth.

        A call is `wrong` if it is charged to somebody who did not throw it, and `silent` if no
        question was asked when it was made. It is `miscounted` if it was a turn and is left out,
        or was nobody's turn and counts for its thrower. An `exact` game has every line right.
        """
        match = registry.read(self.host.sheet)
        moves = {index: match.move(index) for index in range(len(match))}
        charged = {
            self.calls_by_index[index]: move.player
            for index, move in moves.items()
            if move.drop is not None
        }
        wrong = {
            at
            for at, player in charged.items()
            if at in self.throwers and player != self.throwers[at]
        }
        miscounted = (self.turns ^ (charged.keys() & self.throwers.keys())) - wrong
        lines = [move.line for move in moves.values()]
        true_lines = [self.truth.move(index).line for index in range(len(self.truth))]
        return Counter(
            games=1,
            exact=lines in (true_lines, [*true_lines, f"target {self.target}"]),
            drops=len(self.throwers),
            no_turns=len(self.throwers) - len(self.turns),
            questions=sum(map(is_question_of_a_drop, self.host.said)),
            mended=sum("Corrected." in text for text in self.host.said),
            wrong=len(wrong),
            silent=len(wrong - self.asked_about),
            miscounted=len(miscounted),
        )


def is_question_of_a_drop(text):
    openings = ("Had ", "Was ", "Will you count", "Does that", "Shall I strike")
    return any(words in text for words in openings)
