"""What the referee was shown in a benchmark, with what really happened. `tests.bench.fit` fits the weights to these."""

import copy
import pickle
from dataclasses import dataclass, replace

from zonk_table.game.findings import Expectation, SetAside
from zonk_table.referee.memory import Memory
from zonk_table.referee.observation import Observation
from zonk_table.referee.referee import Referee


@dataclass
class Case:
    """`thrown` has the faces in the tray of a throw that is not counted yet, which may not be `at_rest`."""

    memory: Memory
    seen: Observation
    expected: Expectation
    closed_throw: bool = False
    thrown: tuple[int, ...] | None = None
    out: bool = False
    at_rest: bool = False


class CaseKeeper(Referee):
    def __init__(self):
        super().__init__()
        self.cases = []

    def judge(self, seen, expected):
        case = Case(copy.deepcopy(self.memory), replace(seen, picture=bytes), expected)
        ruling = super().judge(seen, expected)
        case.closed_throw = not all(isinstance(finding, SetAside) for finding in ruling.findings)
        self.cases.append(case)
        return ruling

    def label(self, thrown, *, out, from_s, rest_s, to_s):
        for case in self.cases:
            if from_s <= case.seen.t <= to_s:
                case.thrown, case.out, case.at_rest = tuple(thrown), out, case.seen.t >= rest_s
                if case.closed_throw:
                    break

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(self.cases))
