"""The public photographs, and the reader's totals on them."""

from collections import defaultdict
from pathlib import Path

from vision.recordings.checking import Totals, check_photo
from vision.recordings.recording import Recording

PUBLIC_DICE = Path(__file__).resolve().parents[3] / "shared" / "dice"
PUBLIC_PHOTOS = PUBLIC_DICE / "check"
SET_ASIDE = {*range(18, 24), *range(43, 49), *range(67, 74), *range(93, 99)}
"""The photographs of train-more that are not trained on: the end of each quarter, in the order of their numbers."""


def set_aside(public_dice):
    return [photo for photo in Recording(public_dice / "train-more").photos() if int(photo.path.stem) in SET_ASIDE]


def mark(photos, *, tell_size=True):
    """Totals by tier and by source, and a line for each photograph that was read wrongly."""
    groups, faults = defaultdict(list), []
    for photo in photos:
        outcome = check_photo(photo, tell_size=tell_size)
        for group in {photo.tier, photo.path.parent.name}:
            groups[group].append(outcome)
        if not outcome.right:
            faults.append(f"{photo.path}: {outcome.describe()}")
    return {group: Totals(outcomes) for group, outcomes in groups.items()}, faults
