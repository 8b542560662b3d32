"""A plain second copy of the rules of Shakin', Card Revenge and Sliders.

Each is one function that plays a whole game from top to bottom. It takes its luck and its choices from a `table`, which
has the engine's game, and which fails if the engine offered other moves or asked another seat.
"""

import cmath
import itertools
from collections import Counter

import pytest

COLOURS = ["red", "blue", "yellow", "green"]


def shakin(rules, table):
    start, home = [4] * rules.players, [0] * rules.players
    for turn, seat in enumerate(itertools.cycle(range(rules.players)), 1):
        shown, action = table.state["shown"].tolist(), ["sorry", "slide", "blank"][table.state["action"]]
        assert sum(shown) <= start[seat]
        for other in range(rules.players):
            start[seat] -= shown[other]
            (home if other == seat else start)[other] += shown[other]
        assert (table.state["start"][: rules.players].tolist(), table.state["home"][: rules.players].tolist()) == (
            start,
            home,
        )
        victims = {f"sorry {at}": (seat + at) % rules.players for at in range(1, rules.players)}
        offered = [name for name, victim in victims.items() if action == "sorry" and home[victim]]
        move = table.choose(turn, seat, offered or ["slide" if action == "slide" and home[seat] else "blank"])
        if move != "blank":
            home[victims.get(move, seat)] -= 1
            start[seat if move in victims else (seat + 1) % rules.players] += 1
        if home[seat] >= 4:
            return seat


class Won(Exception):
    pass


class Revenge:
    """A card is its name, such as "red 5" or "slide"."""

    def __init__(self, rules, table):
        self.rules, self.table, self.settings = rules, table, rules.own_settings
        numbers = range(1, self.settings["numbers"] + 1)
        self.pile = Counter({f"{colour} {n}": self.settings["copies"] for colour in COLOURS for n in numbers})
        self.pile += Counter(self.settings["wilds"])
        self.top, self.discards = rules.moves[table.state["top"]], Counter()
        self.pile -= Counter([self.top])
        self.hands, self.pawns = [Counter() for _ in rules.seats], [0] * rules.players
        self.way, self.turn = 1, 0
        for seat in range(rules.players):
            self.draw(seat, self.settings["hand"])

    def draw(self, seat, count):
        held = Counter(dict(zip(self.rules.moves, self.table.state["cards"][seat].tolist(), strict=False)))
        new = held - self.hands[seat]
        assert new.total() == min(count, self.pile.total() + self.discards.total())
        if count > self.pile.total():
            assert new >= self.pile
            self.pile, self.discards = self.pile + self.discards, Counter()
        assert new <= self.pile
        self.pile -= new
        self.hands[seat] += new

    def choose(self, seat, offered):
        return self.table.choose(self.turn, seat, offered)

    def shed(self, seat, cards):
        self.hands[seat] -= Counter(cards)
        self.discards += Counter(cards)

    def goes_out(self, seat):
        if self.hands[seat]:
            return False
        self.pawns[seat] += 1
        if self.pawns[seat] == self.settings["pawns_to_win"]:
            raise Won(seat)
        self.draw(seat, self.settings["hand"])
        return True

    def press(self, seat):
        count = int(self.table.state["pressed"])
        assert self.settings["presses"][count]
        if count:
            self.choose(seat, ["draw"])
            self.draw(seat, count)
        else:
            self.shed(seat, [self.choose(seat, [f"shed {card}" for card in self.hands[seat]]).removeprefix("shed ")])
            self.goes_out(seat)

    def lay(self, seat, card):
        self.hands[seat] -= Counter([card])
        self.discards[self.top] += 1
        self.top = card

    def next_in_a_run(self, seat):
        numbered = [card for card in self.hands[seat] if " " in card]
        return [card for card in numbered if " " not in self.top or number(card) == number(self.top) + 1]

    def play_wild(self, seat, card):
        colours = {held.split()[0] for held in self.hands[seat] if " " in held}
        if card == "slide" and colours:
            colour = self.choose(seat, [f"shed all {colour}" for colour in colours]).split()[-1]
            self.shed(seat, [held for held in self.hands[seat].elements() if held.startswith(f"{colour} ")])
        self.goes_out(seat)
        if card == "sorry":
            offset = int(self.choose(seat, [f"victim {at}" for at in range(1, self.rules.players)])[-1])
            self.press((seat + offset) % self.rules.players)

    def take_turn(self, seat):
        runs = self.next_in_a_run(seat)
        others = [card for card in self.hands[seat] if " " not in card or card.split()[0] == self.top.split()[0]]
        card = self.choose(seat, {*runs, *others} or ["press"])
        if card == "press":
            return self.press(seat)
        self.lay(seat, card)
        if " " not in card:
            return self.play_wild(seat, card)
        while not self.goes_out(seat) and card in runs and (runs := self.next_in_a_run(seat)):
            if (card := self.choose(seat, [*runs, "stop"])) == "stop":
                break
            self.lay(seat, card)
        self.way *= -1 if number(self.top) == self.settings["reverse_on"] else 1


def number(card):
    return int(card.split()[1])


def revenge(rules, table):
    game, seat = Revenge(rules, table), 0
    try:
        while True:
            game.turn += 1
            game.take_turn(seat)
            seat = (seat + game.way) % rules.players
    except Won as won:
        return won.args[0]


class Sliders:
    """A place is a complex number, and `pawns` has that of each pawn in play by its seat and number."""

    def __init__(self, rules, table):
        self.rules, self.table, self.settings, self.turn = rules, table, rules.own_settings, 0
        self.markers = [[0] * 4 for _ in rules.seats]
        self.headings = [1j * (-1j) ** colour for colour in rules.colours]
        self.aims = dict(
            zip(
                rules.moves,
                itertools.product([-0.5, -0.25, 0, 0.25, 0.5, 0.75], [-0.5, -0.25, 0, 0.25, 0.5]),
                strict=False,
            )
        )

    def place(self, seat, along, across):
        return self.headings[seat] * (along - 1j * across)

    def first_met(self, start, way, moving=None):
        """The share of the way after which a disc first touches a pawn, and that pawn."""
        met = [(1, None)]
        for pawn, place in self.pawns.items():
            seen = (place - start) / way * abs(way)
            if pawn != moving and seen.real > 0 and abs(seen.imag) < 2 * self.settings["radius"]:
                back = ((2 * self.settings["radius"]) ** 2 - seen.imag**2) ** 0.5
                met.append((max(seen.real - back, 0) / abs(way), pawn))
        return min(met, key=lambda each: each[0])

    def run_out(self, ways):
        while ways:
            for pawn in sorted(self.pawns):
                if abs(way := ways.pop(pawn, 0)) > 1e-4:
                    share, hit = self.first_met(self.pawns[pawn], way, pawn)
                    self.pawns[pawn] += share * way
                    if hit:
                        speed = cmath.rect(abs((1 - share) * way) ** 0.5, cmath.phase(way))
                        line = cmath.rect(1, cmath.phase(self.pawns[hit] - self.pawns[pawn]))
                        passed = (1 + self.settings["restitution"]) / 2 * (speed / line).real * line
                        ways[pawn], ways[hit] = (each * abs(each) for each in (speed - passed, passed))

    def lane_of(self, place):
        seen = [place / heading for heading in self.headings]
        return next(
            (at for at, each in enumerate(seen) if each.real < -1 and abs(each.imag) <= self.settings["lane"]), None
        )

    def settle(self):
        for (seat, number), place in list(self.pawns.items()):
            if (lane := self.lane_of(place)) is None:
                place = self.pawns[seat, number] = complex(*(min(max(x, -1), 1) for x in (place.real, place.imag)))
            is_in_a_corner = lane is None and abs(place) > self.settings["rings"][-1]
            if is_in_a_corner or lane not in (None, seat):
                del self.pawns[seat, number]
            moving = [gone for gone in self.markers[seat] if gone < self.settings["steps"]]
            if is_in_a_corner and moving:
                self.markers[seat][self.markers[seat].index(max(moving))] = 0

    def slide(self, seat, number, name):
        self.turn, start = self.turn + 1, self.place(seat, -3, 0)
        met = {aim: self.first_met(start, self.place(seat, *at) - start)[1] for aim, at in self.aims.items()}
        clear = [aim for aim, pawn in met.items() if not pawn or pawn[0] != seat]
        along, across = self.aims[self.table.choose(self.turn, seat, clear or self.aims)]
        draws = [self.table.luck(self.turn, at, 1 << 30) for at in range(8)]
        sideways, ahead = (
            sum(n >> s & 1023 for n in own for s in (0, 10, 20)) - 6 * 1023 for own in (draws[:4], draws[4:])
        )
        scatter = self.settings["scatter"][self.rules.seats[seat]] / 1024
        self.pawns[seat, number] = start
        self.run_out(
            {(seat, number): self.place(seat, along + ahead * scatter, across + sideways * scatter / 2) - start}
        )
        self.settle()
        state = self.table.state
        theirs = {
            pawn: complex(state["x"][pawn], state["y"][pawn]) / 10_000
            for pawn in itertools.product(range(self.rules.players), range(4))
            if state["in_play"][pawn]
        }
        assert theirs == pytest.approx(self.pawns, abs=0.03)  # The engine rounds after every collision.
        self.pawns = theirs
        self.table.choose(self.turn, seat, [name])

    def on_the_target(self, seat):
        own = [place for (owner, _), place in self.pawns.items() if owner == seat]
        return [abs(place) for place in own if max(abs(place.real), abs(place.imag)) <= 1]

    def score(self, seat):
        edges, markers = self.settings["rings"], self.markers[seat]
        values = [sum(away - self.settings["radius"] < edge for edge in edges) for away in self.on_the_target(seat)]
        while True:
            markers.sort(reverse=True)
            fitting = itertools.product(filter(None, values), markers)
            offered = {f"{v} to marker {markers.index(m) + 1}" for v, m in fitting if m + v <= self.settings["steps"]}
            if not offered:
                return
            value, *_, marker = self.table.choose(self.turn, seat, offered).split()
            markers[int(marker) - 1] += int(value)
            values.remove(int(value))


def sliders(rules, table):
    game, seats, finished = Sliders(rules, table), range(rules.players), []
    while not finished:
        game.pawns = {}
        for number, seat in itertools.product(range(4), seats):
            game.slide(seat, number, "slide")
        for seat in seats:
            game.score(seat)
        finished = [seat for seat in seats if min(game.markers[seat]) == game.settings["steps"]]
    while len(finished) > 1:
        game.pawns = {}
        for seat in finished:
            game.slide(seat, 0, "tiebreak")
        if nearest := [(away, seat) for seat in finished for away in game.on_the_target(seat)]:
            return min(nearest)[1]
    return finished[0]
