"""The one table of weights, from which each explanation gets its chance.

A weight is how unlikely something is, as minus the natural logarithm of its odds: 2.3 more is ten times less likely.
A thrown die at any place and with any face costs nothing, so what a throw would give only by luck has a weight below 0.
`python -m tests.bench.fit` fits the weights to the stored films, and shows what each is worth.
"""

WEIGHTS = {
    # For each thrown die.
    "thrown, and came beside a hand": 0.6,
    "thrown into the hold corner": 1.1,
    "thrown out of the tray": 3.1,
    # For a throw.
    "no die came clear of the hand": 1.3,
    "none of them is surely a die": 6.0,
    "rolling was seen": -3.3,
    "the dice lie in a heap": 1.3,
    "the dice came at different times": 5.0,
    "out, though nothing was seen to leave": 1.2,
    "something was seen to leave": -3.0,
    "a die is missing": 3.8,
    "a die may be hidden or still roll": 0.7,
    "a further die is missing": 1.5,
    "all the dice in mid-turn": 1.3,
    "another number of dice than was due": 4.5,
    # For the dice of the set that a throw leaves out.
    "a die came before the leftovers went": 5.0,
    "a kept die was not seen to go before the throw": 3.0,
    "a leftover still lies there": 4.0,
    "another set lies there": 3.6,
    "the kept dice are out of view": 1.8,
    "only some kept dice are in view": 3.7,
    # For each die that was moved and not thrown.
    "carried out of play": -3.0,
    "carried beside a kept die": -1.9,
    "a leftover carried": -1.2,
    "a leftover was long away": 3.9,
    "turned to a better face": 4.8,
    "fumbled to another face": 6.0,
    "put down clear of any hand": 4.5,
    "put down during the throw": 5.5,
    "pushed": -1.7,
    "each die width pushed": 0.6,
    "knocked": -1.0,
    "how far it was knocked": 2.1,
    "knocked away from what struck it": -2.2,
    "left its place with no hand near": -6.0,
    "pushed or knocked, yet long away": 5.5,
    "tipped to another face": 5.5,
    # For each die that comes from nowhere.
    "a stray die in a new place": 4.5,
    "a die too many put down": 5.0,
    "perhaps no die at all": 2.5,
    # For the whole explanation.
    "all the leftovers came back at once, with other faces": 4.5,
    "all gathered and put down": 1.8,
    "a handful came to rest clear of the hand": 4.0,
    "a handful lies scattered": 4.0,
}
