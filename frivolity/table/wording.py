"""The referee's sentences. A table keeps kinds and their members, and these are made from them."""

from frivolity.protocol.values import Value

_NEWS = {
    "mended": "The rules have been repaired, and the game can go on.",
    "resumed": "The suspension has run out, and the game goes on.",
    "spoke_when_out": "The player of {seat}, who has just spoken, is out of the game.",
    "suspension_asked": "{seat} asks to suspend the game. To agree, ask to suspend it too.",
    "suspension_declined": "{seat} wants to play on.",
    "takeback_asked": "{seat} asks to take back a move.",
    "takeback_declined": "{seat} wants the move to stand.",
    "taken_back": "The last move of {seat} is taken back.",
}
_DEEDS = {"time": "ran out of time", "resigned": "resigned", "absent": "stayed away too long"}
_ABORTED = "The game is aborted, as not every seat has played."
_NO_CLOCK = "These rules do not say whose turn it is, so no clock will run."

_CLOSINGS = {
    "admin": "An administrator has closed this table.",
    "declined": "The game was declined.",
    "deserted": "Everyone has left.",
    "discarded": "The table was discarded.",
    "not_started": "The game did not start in time.",
    "room_destroyed": "Its room was destroyed.",
    "room_not_entered": "Its room could not be entered.",
    "room_not_set_up": "Its room could not be set up.",
    "void": "The game can no longer be played.",
    "withdrawn": "The challenge was withdrawn.",
}


def said(item: dict[str, Value], knows_turns: bool) -> str:
    """What the room's chat is told of an item of news, for clients that know no extensions."""
    match item:
        case {"said": str(words)}:  # As 0.2 stored it.
            return words
        case {"kind": "terms", "terms": dumped}:
            words = terms_in_words(**dumped)
            return f"{words} {_NO_CLOCK}" if dumped and not knows_turns else words
        case {"kind": "forfeit", "seat": seat, "reason": reason}:
            return forfeit([seat], reason)
        case {"kind": "ended", "reason": "aborted"}:
            return _ABORTED
    return _NEWS.get(item["kind"], "").format_map(item)


def closing(reason: str) -> str:
    """A table that 0.2 closed has its words for a reason."""
    return _CLOSINGS.get(reason, reason)


def forfeit(seats: list[str], reason: str) -> str:
    return f"{' and '.join(seats)} {_DEEDS[reason]}."


def terms_in_words(
    bank: int = 0,
    increment: int = 0,
    per_move: int = 0,
    rated: bool = False,
    takebacks: bool = False,
) -> str:
    if not (bank or per_move):
        return "This table is open: it has no terms."
    if per_move:
        clock = f"{_duration(per_move)} for each move"
    else:
        clock = f"{_duration(bank)} for each seat"
        clock += f", plus {_duration(increment)} a move" if increment else ""
    return (
        f"Terms: {clock}; {'rated' if rated else 'unrated'}. A seat that runs out of time"
        f"{'' if per_move else ' or stays away'} forfeits. "
        "Suspending or killing the game takes everyone's consent."
        f"{' So does taking back a move.' if takebacks else ''}"
    )


def _duration(seconds: int) -> str:
    units = {86400: "day", 3600: "hour", 60: "minute", 1: "second"}
    size = next(size for size in units if seconds % size == 0)
    return f"{seconds // size} {units[size]}{'s' if seconds != size else ''}"
