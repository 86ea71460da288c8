"""The tables, dice, lights, cameras and players' habits that are filmed."""

import math
from dataclasses import dataclass, replace

SPEEDS = {"soft": (0.1, 0.25), "usual": (0.25, 0.75), "hard": (1.0, 1.5), "spilt": (0.25, 0.75)}  # metres a second
WHITE, BLACK, IVORY = (235, 235, 232), (20, 20, 22), (228, 218, 190)
RED, BLUE, GREEN, YELLOW = (185, 25, 30), (25, 60, 165), (20, 125, 65), (230, 195, 40)


@dataclass(frozen=True)
class Scene:
    """Lengths are in metres and colours RGB. `keep` is where scoring dice go: corner, side, outside or lying."""

    name: str
    size: tuple[int, int] = (1536, 864)
    fps: int = 30
    height: float = 0.52
    fovy_deg: float = 41.0
    tilt_deg: float = 0.0
    tray: tuple[float, float] = (0.30, 0.22)
    wall: float = 0.03
    fence: bool = False
    lip: tuple[float, float, float] | None = None  # an outer lip's inside length and width, and its height
    floor: tuple[int, int, int] = (30, 95, 55)
    table: tuple[int, int, int] = (170, 130, 85)
    dice: tuple = ((WHITE, BLACK),)
    die: float = 0.016
    lamps: tuple = ((0, 0.25, 0.5), (0, -0.25, 0.5))
    shade: float = 0.3
    noise: float = 1.5
    exposure_s: float = 0.01
    keep: str = "corner"
    throw: str = "hand"
    pace: float = 1.0
    auto_exposure: bool = False
    forces: tuple = (0.17, 0.7, 0.07, 0.06)  # the shares of SPEEDS
    hand_leaves_s: tuple[float, float] = (0.35, 0.7)

    @property
    def focal_px(self):
        return self.size[1] / 2 / math.tan(math.radians(self.fovy_deg / 2))


TABLE = Scene("table", fence=True)
LID = Scene(
    "lid",
    size=(1280, 720),
    height=0.45,
    lamps=((0.5, 0.4, 1.4),),
    shade=0.5,
    noise=2.5,
    exposure_s=0.02,
    auto_exposure=True,
)
SCENES = [
    TABLE,
    replace(TABLE, name="table-quick", pace=0.65, floor=(35, 45, 100), dice=((IVORY, BLACK),)),
    replace(TABLE, name="table-cup", throw="cup", floor=(28, 28, 30), dice=((RED, WHITE),)),
    replace(LID, keep="side", floor=(150, 115, 75), table=(205, 205, 200)),
    replace(
        LID,
        name="lid-outside",
        keep="outside",
        floor=(215, 212, 205),
        dice=((RED, WHITE), (BLUE, WHITE), (GREEN, WHITE)),
    ),
    replace(LID, name="lid-lying", keep="lying", floor=(110, 25, 35), tilt_deg=6),
]
GENTLE = {"forces": (0.75, 0.2, 0, 0.05), "hand_leaves_s": (0.9, 1.6)}
DIM = {"fps": 10, "exposure_s": 0.06, "noise": 4.0}
HARD_SCENES = [
    replace(TABLE, name="hard-gentle", **GENTLE),
    replace(LID, name="hard-dim", **DIM, keep="side"),
    replace(LID, name="hard-hasty", pace=0.45, fps=20, keep="lying", floor=(35, 45, 100)),
]

FLOORS = [(30, 95, 55), (35, 45, 100), (28, 28, 30), (150, 115, 75), (215, 212, 205), (110, 25, 35), (95, 95, 100)]
TABLES = [(170, 130, 85), (205, 205, 200), (85, 55, 35), (60, 75, 90)]
SETS = [
    ((WHITE, BLACK),),
    ((WHITE, BLACK),),
    ((IVORY, BLACK),),
    ((RED, WHITE),),
    ((YELLOW, BLACK),),
    ((RED, WHITE), (BLUE, WHITE), (GREEN, WHITE)),
]


def random_scene(rng) -> Scene:
    """A small picture that is cropped close to the tray, with dice of 28 to 32 pixels, so that it is quick to film."""

    def one_of(choices):
        return choices[rng.integers(len(choices))]

    base, floor, die = one_of([TABLE, LID]), one_of(FLOORS), rng.uniform(0.015, 0.018)
    visible = [dice for dice in SETS if all(math.dist(body, floor) > 90 for body, _ in dice)]
    size, height, fps = (896, 576), rng.uniform(0.42, 0.56), one_of([10, 15, 15, 15, 20, 20, 30])
    focal_px = rng.uniform(28, 32) * (height - die) / die
    tray = (rng.uniform(16.5, 19) * die, rng.uniform(12.5, 14) * die)
    if base.fence:  # The hold corner is made for dice of 16 mm.
        focal_px, die, tray = focal_px * die / base.die, base.die, base.tray
    return replace(
        base,
        size=size,
        fps=fps,
        height=height,
        fovy_deg=math.degrees(2 * math.atan(size[1] / 2 / focal_px)),
        tilt_deg=0 if base.fence else rng.uniform(0, 7),
        tray=tray,
        floor=floor,
        table=one_of(TABLES),
        dice=one_of(visible),
        die=die,
        lamps=base.lamps if base.fence else ((*rng.uniform(-0.7, 0.7, 2), 1.4),),
        shade=base.shade * rng.uniform(0.7, 1.1),
        noise=rng.uniform(1.5, 3.5),
        exposure_s=rng.uniform(0.15, 0.5) / fps,
        keep="corner" if base.fence else one_of(["side", "outside", "lying"]),
        throw=one_of(["hand", "hand", "hand", "cup"]),
        pace=rng.uniform(0.55, 0.9),
    )
