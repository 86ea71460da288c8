"""The buzzer's tunes. They differ in rhythm and direction, since a piezo has little else."""

from zonk_table.view.sounds import Sound

BEAT_S = 0.1  # four turns of the main loop

# A small piezo is loudest at 2 to 4 kHz, so a good outcome is high and a zonk is low.
G4, A4, B4, C6, E6, G6, A6, C7, E7, G7 = 392, 440, 494, 1047, 1319, 1568, 1760, 2093, 2637, 3136

TUNES: dict[Sound, tuple[int | None, ...]] = {
    Sound.TURN: (G6, None, G6),
    Sound.THROW: (C7,),
    Sound.HOT_DICE: (C7, E7, C7, E7, C7, G7),
    Sound.BANK: (G6, C7, E7, E7),
    Sound.ZONK: (B4, B4, A4, A4, G4, G4, G4, G4),
    Sound.QUESTION: (E6, E6, None, E6, A6, A6),
    Sound.WIN: (C6, E6, G6, C7, C7, None, G6, C7, C7, C7, E7, E7, G7, G7, G7, G7),
    Sound.REFUSED: (G4, None, G4),
    Sound.PROMPT: (A6, None, A6, None, A6),
}
"""One pitch in hertz, or a rest, for each beat."""


def pitch(sound: Sound, elapsed_s: float) -> int | None:
    beats = TUNES[sound]
    beat = int(elapsed_s / BEAT_S + 1e-6)
    return beats[beat] if 0 <= beat < len(beats) else None
