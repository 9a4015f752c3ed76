"""The rules, as pure functions. Chance comes in as events, so nothing here is random."""

from dataclasses import replace

from pi_app.games.ficlets import model
from pi_app.games.ficlets.board import Deck, PaperBoard, Role
from pi_app.games.ficlets.model import LEAST_PRICE, ROLLING, Help, Offer, Phase, Player, State
from pi_app.games.protocol import RuleError
from pi_app.games.sheets import MoveError

_ORDER = tuple(Role)

Ruling = tuple[State, tuple[model.Outcome, ...]]


_DEEDS = {
    Phase.CARD: "draw a card",
    Phase.OFFER: "make an offer, or pass",
    Phase.ANSWER: "accept or refuse",
    Phase.HELP: "say how many people escape",
    Phase.PURSUIT: "roll, or let them go",
}


def opening(board: PaperBoard) -> Ruling:
    """Begin a game, and play the Owner's first turn as far as it goes without a roll."""
    players = {role: Player(board.rings[role].money) for role in Role}
    game = _Consequences(board, State(players, dict.fromkeys(Deck, ())))
    game.begin_turn()
    return game.state, tuple(game.outcomes)


def play(board: PaperBoard, state: State, event: model.Event) -> Ruling:
    """Play an event, and all that follows until something else is awaited. Raises `RuleError`."""
    if event.role != state.to_play:
        why = "the game is over" if state.winner else f"it is not for the {event.role} to play"
        raise refusal(why, state)
    game = _Consequences(board, state)
    game.take(event.act)
    return game.state, tuple(game.outcomes)


def fold(number: int, phase: Phase) -> int:
    """Turn the disk's 1 to 12 into a die's face or a move, each as likely as any other."""
    return (number - 1) % (model.LONGEST_MOVE if phase == Phase.MOVE else model.FACES) + 1


def cards_left(board: PaperBoard, state: State, deck: Deck) -> list[int]:
    return [n for n in range(1, len(board.decks[deck]) + 1) if n not in state.drawn[deck]]


def most_help(state: State) -> Help:
    return Help(state.may_help, from_owner=state.players[Role.OWNER].holds > 0)


def ways_to_help(state: State) -> list[Help]:
    """Return every way in which the Conductor may help, the most people first."""
    most = most_help(state)
    from_owner = (True, False) if most.from_owner else (False,)
    return [Help(people, one) for people in range(most.people, -1, -1) for one in from_owner]


def can_pay(state: State, offer: Offer) -> bool:
    return offer.total <= state.players[Role.OWNER].money


def refusal(why: str, state: State) -> MoveError:
    return MoveError(why, what_next(state), expected=expected(state))


def what_next(state: State) -> str:
    """Return what comes next, in a player's words. `expected` has the scoresheet's."""
    if state.to_play is None:
        return "begin a new game, or undo the last move"
    return f"the {state.to_play.capitalize()} is to {_DEEDS.get(state.phase, 'roll')}"


def expected(state: State) -> str:
    role = state.to_play
    match state.phase:
        case Phase.OVER:
            return 'nothing but "undo"'
        case Phase.CARD:
            return f'a card, like "{role} draws {state.cards_due[0]} 1"'
        case Phase.OFFER:
            return f'"{role} offers 1 at {LEAST_PRICE[state.turn]}" or "{role} passes"'
        case Phase.ANSWER:
            return '"owner accepts" or "owner refuses"'
        case Phase.HELP:
            return f'"{role} helps {state.may_help}{" + 1" * most_help(state).from_owner}" or fewer'
        case Phase.PURSUIT:
            return 'a roll to catch, like "hunter rolls 2", or "hunter passes"'
        case _:
            purpose = "a roll to move" if state.phase == Phase.MOVE else "the role's own roll"
            return f'{purpose}, like "{role} rolls 2"'


class _Consequences:
    """One event's consequences, gathered as they happen."""

    def __init__(self, board: PaperBoard, state: State) -> None:
        self.state = state
        self.outcomes: list[model.Outcome] = []
        self._board = board

    def take(self, act: model.Act) -> None:
        phase = self.state.phase
        match act:
            case model.Roll(face) if phase in ROLLING:
                self._roll(face)
            case model.DiskRoll(int(number)) if phase in ROLLING:
                self._roll(fold(number, phase))
            case model.DiskRoll() if phase in ROLLING:
                self.outcomes.append(model.RollAgain())
            case model.DrawCard() if phase == Phase.CARD and act.deck == self.state.cards_due[0]:
                self._draw(act)
            case Offer() if phase == Phase.OFFER:
                self._offer(act)
            case model.Pass() if phase == Phase.OFFER:
                self.outcomes.append(model.Offered(self.state.turn, None))
                self._end_turn()
            case model.OfferReply(accepts) if self.state.offer:
                (self._sell if accepts else self._refuse)(self.state.offer)
            case Help() if phase == Phase.HELP:
                self._help(act)
            case model.Pass() if phase == Phase.PURSUIT:
                self._end_escape()
            case _:
                raise refusal("that cannot be done now", self.state)

    def begin_turn(self) -> None:
        role, player = self.state.turn, self._player
        if player.jailed:
            self._put(role, replace(player, jailed=False))
            self.outcomes.append(model.TurnLost(role))
            self._end_turn()
            return
        if role == Role.OWNER:
            income = model.Income(player.holds + 1, (player.holds + 1) * model.INCOME)
            self._give(role, money=income.money, people=1)
            self.outcomes.append(income)
        needs = self._board.rings[role].sum_at(player.space + 1)
        if needs is not None and self._player.money < needs:
            self.outcomes.append(model.Stopped(role, needs))
            self._after_moving()
        else:
            self._await(Phase.MOVE)

    @property
    def _player(self) -> Player:
        return self.state.players[self.state.turn]

    def _put(self, role: Role, player: Player) -> None:
        self.state = replace(self.state, players={**self.state.players, role: player})

    def _give(self, role: Role, *, money: int = 0, people: int = 0) -> None:
        player = self.state.players[role]
        self._put(role, replace(player, money=player.money + money, holds=player.holds + people))

    def _await(self, phase: Phase) -> None:
        self.state = replace(self.state, phase=phase)

    def _end_turn(self) -> None:
        laps, place = divmod(_ORDER.index(self.state.turn) + 1, len(_ORDER))
        self.state = replace(self.state, turn=_ORDER[place], round=self.state.round + laps)
        self.begin_turn()

    def _roll(self, face: int) -> None:
        state = self.state
        self.outcomes.append(model.Rolled(face))
        if state.phase == Phase.MOVE:
            self._move(face)
        elif state.phase == Phase.TRADE:
            gained = face >= model.TRADER_GAINS_ON
            self._give(Role.TRADER, people=int(gained))
            self.outcomes.append(model.Traded(gained, self._player.holds))
            self._open_offers()
        elif state.phase == Phase.ESCAPE:
            self.state = replace(state, phase=Phase.HELP, may_help=face)
        else:
            self.state = replace(state, pursuit=(*state.pursuit, face))
            if len(self.state.pursuit) == state.fleeing:
                self._end_escape()

    # Moving, and cards

    def _move(self, face: int) -> None:
        role, start = self.state.turn, self._player.space
        if face > model.LONGEST_MOVE:
            self.outcomes.append(model.RollAgain())
            return
        ring, end = self._board.rings[role], self._walk(face)
        passed = {space for space in range(start + 1, end + 1) if ring.sum_at(space) is not None}
        due = [Deck.REWARD] if passed - self._player.rewarded else []
        due += [Deck.RISK] if ring.is_star(end) else []
        if due:
            self._put(role, replace(self._player, rewarded=self._player.rewarded | passed))
            self.state = replace(self.state, cards_due=tuple(due))
        self._after_moving()

    def _walk(self, steps: int) -> int:
        """Go that far, or as far as the start, the goal or a corner's sum allows."""
        role, player = self.state.turn, self._player
        ring, stop = self._board.rings[role], []
        end = min(max(player.space + steps, 0), ring.goal)
        for space in range(player.space + 1, end + 1):
            if (needs := ring.sum_at(space)) is not None and player.money < needs:
                end, stop = space - 1, [model.Stopped(role, needs)]
                break
        self._put(role, replace(player, space=end))
        self.outcomes += [model.Moved(role, player.space, end), *stop]
        return end

    def _draw(self, draw: model.DrawCard) -> None:
        state, deck = self.state, draw.deck
        left = cards_left(self._board, state, deck)
        if draw.number not in left:
            choices = ", ".join(map(str, left))
            raise RuleError(f"{deck} card {draw.number} is not in the deck: draw one of {choices}")
        drawn = (*state.drawn[deck], draw.number) if len(left) > 1 else ()
        decks = {**state.drawn, deck: drawn}
        self.state = replace(state, drawn=decks, cards_due=state.cards_due[1:])
        card = self._board.decks[deck][draw.number - 1]
        money = max(card.money, -self._player.money)
        self._give(state.turn, money=money)
        self.outcomes.append(model.DrewCard(state.turn, deck, card, money))
        if card.move:
            self._walk(card.move)
        if card.jail:
            self._put(state.turn, replace(self._player, jailed=True))
        self._after_moving()

    def _after_moving(self) -> None:
        role = self.state.turn
        if self._player.space == self._board.rings[role].goal:
            self.state = replace(self.state, phase=Phase.OVER, cards_due=())
            self.outcomes.append(model.Won(role))
        elif self.state.cards_due:
            self._await(Phase.CARD)
        elif role == Role.OWNER:
            self._end_turn()
        elif role == Role.HUNTER:
            self._open_offers()
        else:
            self._await(Phase.TRADE if role == Role.TRADER else Phase.ESCAPE)

    # Offers

    def _open_offers(self) -> None:
        if self._player.holds:
            self._await(Phase.OFFER)
        else:
            self._end_turn()

    def _offer(self, offer: Offer) -> None:
        seller, holds = self.state.turn, self._player.holds
        if not 1 <= offer.people <= holds:
            raise RuleError(f"the {seller} holds {holds}: offer 1 to that many")
        if offer.price < LEAST_PRICE[seller]:
            raise RuleError(f"that price is too low: ask {LEAST_PRICE[seller]} or more")
        self.state = replace(self.state, phase=Phase.ANSWER, offer=offer)
        self.outcomes.append(model.Offered(seller, offer))

    def _sell(self, offer: Offer) -> None:
        seller, refused = self.state.turn, self.state.refused
        if not can_pay(self.state, offer):
            has = self.state.players[Role.OWNER].money
            why = f"the owner has {has}, not {offer.total}"
            raise MoveError(why, "refuse the offer", expected='"owner refuses"')
        self._give(Role.OWNER, money=-offer.total, people=offer.people)
        self._give(seller, money=offer.total, people=-offer.people)
        self.outcomes.append(model.Sold(seller, offer))
        # Those who have never been refused are offered first.
        self._close_offer(min(refused, self.state.players[Role.HUNTER].holds))

    def _refuse(self, offer: Offer) -> None:
        state = self.state
        is_hunter = state.turn == Role.HUNTER
        first_time = min(offer.people, self._player.holds - state.refused) if is_hunter else 0
        fee = first_time * model.REFUSAL_FEE
        self._give(state.turn, money=fee)
        self.outcomes.append(model.OfferRefused(can_pay(state, offer), fee))
        self._close_offer(state.refused + first_time)

    def _close_offer(self, refused: int) -> None:
        self.state = replace(self.state, offer=None, refused=refused)
        self._end_turn()

    # Escapes

    def _help(self, helps: Help) -> None:
        most = most_help(self.state)
        if helps.people > most.people or helps.from_owner > most.from_owner:
            raise refusal("that is too many", self.state)
        self._give(Role.OWNER, people=-helps.from_owner)
        self._give(Role.CONDUCTOR, money=helps.total * model.ESCAPE_FEE)
        self.outcomes.append(model.Helped(helps, helps.total * model.ESCAPE_FEE))
        self.state = replace(self.state, phase=Phase.PURSUIT, may_help=0, fleeing=helps.total)
        if not helps.total:
            self._end_turn()
        elif self.state.players[Role.HUNTER].jailed:
            self._end_escape()

    def _end_escape(self) -> None:
        state = self.state
        caught = sum(face >= model.HUNTER_CATCHES_ON for face in state.pursuit)
        free, jailed = state.fleeing - caught, state.players[Role.HUNTER].jailed
        self.state = replace(state, fleeing=0, pursuit=(), free=state.free + free)
        self._give(Role.HUNTER, people=caught)
        fee = free * model.ESCAPE_FEE
        self._give(Role.CONDUCTOR, money=fee)
        self.outcomes.append(model.Escaped(state.pursuit, jailed, caught, free, fee))
        self._end_turn()
