"""How many of the dice that leave the advised tray come to rest in the camera's view, with and without an outer lip.

python -m tests.bench.films.lip [--dice 200] [--seed N] [--lip LENGTH WIDTH HEIGHT]...

Only the physics runs. One die at a time is thrown hard from any side, and those throws that leave the tray are made
again with each lip. A lip's sizes are inside ones, in millimetres.
"""

import argparse
from dataclasses import replace

import numpy as np

from tests.bench.films import physics
from tests.bench.films.model import PLY, build_model
from tests.bench.films.scenes import TABLE

FIELD_OF_VIEW_DEG = (66, 41)
ADVISED_LIP_MM = (422, 332, 45)


def place_of_rest(model, start):
    samples = physics.roll(model, *start)
    return None if samples is None else samples[-1, 0, :3]


def is_in_view(place):
    """Whether the die lies flat outside the tray or in it, with the whole of its top face in the picture."""
    seen = np.tan(np.radians(FIELD_OF_VIEW_DEG) / 2) * (TABLE.height - TABLE.die)
    return place[2] < 0.52 * TABLE.die and bool((np.abs(place[:2]) + TABLE.die / 2 <= seen).all())


def escaping_throws(model, rng, count):
    """Gives the throws, and how many were made to find them."""
    escaping, made = [], 0
    while len(escaping) < count:
        seat = rng.uniform(0, 2 * np.pi)
        facing = np.array([np.cos(seat), np.sin(seat), 0])
        hand = -facing * (*TABLE.tray, 0) * rng.uniform(0.15, 0.3) + (0, 0, TABLE.wall + rng.uniform(0.015, 0.04))
        start, made = physics.let_go(TABLE, rng, 1, hand, facing, "hard"), made + 1
        place = place_of_rest(model, start)
        if place is not None and physics.past_wall(TABLE, place) > PLY:
            escaping.append(start)
    return escaping, made


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dice", type=int, default=200, help="how many escaping dice to follow")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--lip", type=float, nargs=3, action="append", metavar="MM")
    args = parser.parse_args()

    def model_with(lip_mm):
        scene = replace(TABLE, lip=lip_mm and tuple(size / 1000 for size in lip_mm))
        return build_model(scene, np.random.default_rng(args.seed), 1, clutter=False)

    throws, made = escaping_throws(model_with(None), np.random.default_rng(args.seed), args.dice)
    print(f"{len(throws)} of {made} hard throws left the tray. Of those, at rest in view:")
    for lip in [None, *(args.lip or [ADVISED_LIP_MM])]:
        model = model_with(lip)
        places = [place for start in throws if (place := place_of_rest(model, start)) is not None]
        name = "lip {:g} x {:g} x {:g}".format(*lip) if lip else "no lip"
        back = sum(physics.past_wall(TABLE, place) < 0 for place in places)
        print(f"  {name:20} {sum(map(is_in_view, places)):4}, of which {back} bounced back into the tray", flush=True)


if __name__ == "__main__":
    main()
