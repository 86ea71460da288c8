"""Which seat button each player of a new game gets, when a phone or script gives only their names."""

from collections.abc import Collection, Sequence

from zonk_table.game.names import name_key
from zonk_table.game.state import SEATS, State


def seats_for(names: Sequence[str], last: State | None, lobby: Collection[int]) -> tuple[int, ...]:
    """People stay where they sat in the `last` game. `lobby` is the seats whose buttons were pressed since."""
    before = [last.players[player] for player in last.active] if last else []
    known = {name_key(player.name): player.seat for player in before}
    seats = [known.get(name_key(name)) for name in names]
    usual = [player.seat for player in before]
    if len(lobby) == len(names):
        usual = sorted(lobby)
        seats = [seat if seat in lobby else None for seat in seats]
    elif len(usual) != len(names):
        usual = []

    for place, seat in enumerate(seats):
        if seat is not None:
            continue
        # A new name takes the place of the one that it replaces, or else sits next after the player before it.
        previous = seats[place - 1] if place else None
        first = 0 if previous is None else previous + 1
        choices = (*usual[place:], *usual, *((first + step) % SEATS for step in range(SEATS)))
        seats[place] = next(choice for choice in choices if choice not in seats)
    return tuple(seat for seat in seats if seat is not None)
