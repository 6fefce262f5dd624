"""What a release's burst comes to today."""


def as_sent_today(ruleset, burst):
    """Backgammon's has the position, in place of the moves that led to it."""
    if ruleset != "backgammon":
        return burst
    last = {call[0]: call for call in burst}
    position = last.get("moved", last["new_game"])[-1]
    awaited = {"move": ["rolled"], "answer": ["doubled"], "roll": []}[last["turn"][2]]
    return [
        *(call for call in burst if call[0] == "game_won"),
        [*last["new_game"][:-1], position],
        *(last[name] for name in ("took", *awaited, "turn") if name in last),
    ]
