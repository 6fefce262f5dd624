"""The referee's sentences. A table keeps kinds and their members, and these are made from them."""

from frivolity.i18n import Plural, Words, mark
from frivolity.protocol.problems.refusals import label
from frivolity.protocol.values import Value

_NEWS = {
    "mended": mark("The rules have been repaired, and the game can go on."),
    "resumed": mark("The suspension has run out, and the game goes on."),
    "spoke_when_out": mark("The player of {seat}, who has just spoken, is out of the game."),
    "suspension_asked": mark("{seat} asks to suspend the game. To agree, ask to suspend it too."),
    "suspension_declined": mark("{seat} wants to play on."),
    "takeback_asked": mark("{seat} asks to take back a move."),
    "takeback_declined": mark("{seat} wants the move to stand."),
    "taken_back": mark("The last move of {seat} is taken back."),
}
_FORFEITS = {
    "time": mark("{name} ran out of time."),
    "resigned": mark("{name} resigned."),
    "absent": mark("{name} stayed away too long."),
}

_CLOSINGS = {
    "": mark("This table is asleep. Ask its parlor to open it."),
    "admin": mark("An administrator has closed this table."),
    "declined": mark("The game was declined."),
    "deserted": mark("Everyone has left."),
    "discarded": mark("The table was discarded."),
    "not_started": mark("The game did not start in time."),
    "room_destroyed": mark("Its room was destroyed."),
    "room_not_entered": mark("Its room could not be entered."),
    "room_not_set_up": mark("Its room could not be set up."),
    "void": mark("The game can no longer be played."),
    "withdrawn": mark("The challenge was withdrawn."),
}

_UNITS = {
    86400: Plural("{count} day", "{count} days"),
    3600: Plural("{count} hour", "{count} hours"),
    60: Plural("{count} minute", "{count} minutes"),
    1: Plural("{count} second", "{count} seconds"),
}


def said(item: dict[str, Value], knows_turns: bool, words: Words) -> str:
    """What the room's chat is told of an item of news, for clients that know no extensions."""
    match item:
        case {"said": str(stored)}:  # By 0.2, or in another language than English.
            return stored
        case {"kind": "terms", "terms": dumped}:
            terms = terms_in_words(words, **dumped)
            warning = words.t("These rules do not say whose turn it is, so no clock will run.")
            return f"{terms} {warning}" if dumped and not knows_turns else terms
        case {"kind": "forfeit", "seat": seat, "reason": reason}:
            return forfeit([seat], reason, words)
        case {"kind": "ended", "reason": "aborted"}:
            return words.t("The game is aborted, as not every seat has played.")
        case {"kind": kind} if kind in _NEWS:
            return words.t(_NEWS[kind], seat=_seat(item.get("seat", ""), words))
    return ""


def closing(reason: str, words: Words) -> str:
    """Why a room is destroyed. A table that 0.2 closed has its words for a reason."""
    return words.t(_CLOSINGS[reason]) if reason in _CLOSINGS else reason


def forfeit(seats: list[str], reason: str, words: Words) -> str:
    return words.t(_FORFEITS[reason], name=words.list(_seat(each, words) for each in seats))


def terms_in_words(
    words: Words,
    bank: int = 0,
    increment: int = 0,
    per_move: int = 0,
    rated: bool = False,
    takebacks: bool = False,
) -> str:
    if not (bank or per_move):
        return words.t("This table is open: it has no terms.")
    time = _duration(per_move or bank, words)
    if per_move:
        clock = words.t("{time} for each move", time=time)
    elif increment:
        more = _duration(increment, words)
        clock = words.t("{time} for each seat, plus {increment} a move", time=time, increment=more)
    else:
        clock = words.t("{time} for each seat", time=time)
    sentences = [
        words.t("Terms: {clock}; rated.", clock=clock)
        if rated
        else words.t("Terms: {clock}; unrated.", clock=clock),
        words.t("A seat that runs out of time forfeits.")
        if per_move
        else words.t("A seat that runs out of time or stays away forfeits."),
        words.t("Suspending or killing the game takes everyone's consent."),
    ]
    if takebacks:
        sentences.append(words.t("So does taking back a move."))
    return " ".join(sentences)


def _seat(seat: str, words: Words) -> str:
    return words.find(label(seat), context="label") or seat


def _duration(seconds: int, words: Words) -> str:
    size = next(size for size in _UNITS if seconds % size == 0)
    return words.t(_UNITS[size], count=seconds // size)
