"""Compares what the table said about a filmed turn with the truth.

A turn is clean when every throw was read rightly, the sheet is right, nothing was invented afterwards, and the only
questions were about a die that left the camera's view. A throw is `missed` when the table says nothing, and
`not counted` when it only asks or offers.
"""


def first_fault(truth: dict, events: list[dict]) -> tuple[str | None, int, list[float]]:
    """The turn's first fault, since the later ones follow from it; its needless questions; its delays."""
    asked, delays, throws = 0, [], truth["throws"]
    if not events:
        return "crash", asked, delays
    if any(e["type"] in ("throw", "zonk", "question") and e["t"] < throws[0]["thrown_s"] for e in events):
        return "invented", asked, delays
    for throw, end in zip(throws, [later["thrown_s"] for later in throws[1:]] + [float("inf")], strict=False):
        during = [e for e in events if throw["thrown_s"] <= e["t"] < end]
        read, zonks = [e for e in during if e["type"] == "throw"], [e for e in during if e["type"] == "zonk"]
        excused = bool(throw["out"] and not throw["out_in_view"]) or not throw["flat"]
        asked += max(0, sum(e["type"] == "question" for e in during) - excused)
        if len(zonks) > (throw is throws[-1] and truth["entry"] == "Z"):
            return "false Z", asked, delays
        if not throw["flat"] or (excused and any(e["type"] == "question" for e in during)):
            return None, asked, delays  # only the players could say how the turn goes on
        if throw["out"]:
            if not zonks:
                return "out not called", asked, delays
        elif not read:
            return "not counted" if any(e["type"] in ("question", "offer") for e in during) else "missed", asked, delays
        elif sorted(read[0]["dice"]) != throw["dice"]:
            return "wrong dice", asked, delays
        else:
            delays.append(read[0]["t"] - throw["rest_s"])
        if len(read) > 1:
            return "invented", asked, delays
    sheet = [player["rounds"] for player in events[-1]["game"]["players"]]
    return (None if sheet == [[truth["entry"]], []] else "wrong sheet"), asked, delays
