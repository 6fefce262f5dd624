"""Tables of chess in the shapes of Lichess's API. A table is the JSON of a `NamedView`."""

import re
from typing import Any

from frivolity.protocol import jids
from frivolity.protocol.problems import Problem

Json = dict[str, Any]

DAY = 86400
NO_CLOCK = 2**31 - 1
STANDARD = {"key": "standard", "name": "Standard", "short": "Std"}
COMPAT = {"bot": True, "board": True}
OTHER = {"white": "black", "black": "white"}

_SPEEDS = {30: "ultraBullet", 180: "bullet", 480: "blitz", 1500: "rapid"}
"""By the seconds that 40 moves stay under."""
_STATUS_OF_REASON = {
    "checkmate": "mate",
    "resignation": "resign",
    "stalemate": "stalemate",
    "flag_fall": "outoftime",
    "absence": "timeout",
}
_STATUS_IDS = {
    "created": 10,
    "started": 20,
    "aborted": 25,
    "mate": 30,
    "resign": 31,
    "stalemate": 32,
    "timeout": 33,
    "draw": 34,
    "outoftime": 35,
}
_FORFEITS = {"resigned": "resign", "time": "outoftime", "absent": "timeout"}


def terms_asked(fields: Json) -> Json:
    """Of a request for a challenge. The table checks their ranges."""
    for name, only in (("variant", "standard"), ("fen", "startpos")):
        if fields.get(name, only) != only:
            raise Problem("invalid_request", {"why": f"`{name}` can only be {only}"})
    terms: Json = {"rated": True} if is_true(fields.get("rated")) else {}
    if "clock.limit" in fields:
        bank, increment = _whole(fields, "clock.limit"), _whole(fields, "clock.increment")
        return terms | {"bank": bank, "increment": increment}
    return terms | ({"per_move": DAY * _whole(fields, "days")} if "days" in fields else {})


def is_true(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "1")


def _whole(fields: Json, name: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,9})(\.0*)?", str(fields.get(name, 0)))):
        raise Problem("invalid_request", {"why": f"`{name}` must be a whole number"})
    return int(found[1])


def user(name: str, is_bot: bool) -> Json:
    title = {"title": "BOT"} if is_bot else {}
    return {"id": name.lower(), "name": name, "username": name, **title}


def _holder(table: Json, colour: str) -> Json:
    jid = table["reserved"].get(colour) or next(iter(table["holders"].get(colour, ())), "")
    named = table["names"].get(jid, {"name": "?", "kind": ""})
    return user(named["name"], named["kind"] == "bot" or jids.is_bot_member(jid))


def speed(terms: Json) -> str:
    if "bank" not in terms:
        return "correspondence"
    seconds = terms["bank"] + 40 * terms.get("increment", 0)
    return next((name for most, name in _SPEEDS.items() if seconds < most), "classical")


def _kind_of_game(terms: Json) -> Json:
    return {"variant": STANDARD, "speed": speed(terms), "rated": bool(terms.get("rated"))}


def _days(terms: Json) -> Json:
    return {"daysPerTurn": max(terms["per_move"] // DAY, 1)} if "per_move" in terms else {}


def challenge(table_id: str, table: Json, url: str, me: str) -> Json:
    """While its seats are still reserved."""
    terms, seats = table["terms"], {jids.bare(jid): at for at, jid in table["reserved"].items()}
    is_mine = jids.bare(table["creator"]) == me
    own = seats.get(me) or table["seat"] or "white"
    colour = own if is_mine else OTHER[own]
    control: Json = {"type": "correspondence" if "per_move" in terms else "unlimited"}
    if "bank" in terms:
        limit, increment = terms["bank"], terms.get("increment", 0)
        show = f"{limit / 60:g}+{increment}"
        control = {"type": "clock", "limit": limit, "increment": increment, "show": show}
    return {
        "id": table_id,
        "url": f"{url}/table/{table_id}",
        "status": "created",
        "challenger": _holder(table, colour),
        "destUser": _holder(table, OTHER[colour]),
        **_kind_of_game(terms),
        "timeControl": control | _days(terms),
        "color": colour,
        "finalColor": colour,
        "perf": {"icon": "", "name": speed(terms).title()},
        "direction": "out" if is_mine else "in",
    }


def moves_made(table: Json) -> list[str]:
    return [call[2] for call in table["calls"] or () if call[0] == "moved"]


def is_over(table: Json) -> bool:
    return bool(table["game"] and table["game"]["ending"])


def _outcome(table: Json) -> Json:
    if not is_over(table):
        return {"status": "started" if table["game"] else "created"}
    board = table["view"]
    if table["game"]["ending"]["reason"] == "aborted" or "result" not in board:
        return {"status": "aborted"}
    winner = {"winner": board["winner"]} if board["winner"] else {}
    return {"status": _STATUS_OF_REASON.get(board["reason"], "draw"), **winner}


def game_state(table: Json) -> Json:
    state: Json = {"type": "gameState", "moves": " ".join(moves_made(table))}
    for colour in OTHER:
        left = table["clocks"].get(colour)
        state[f"{colour[0]}time"] = NO_CLOCK if left is None else round(1000 * left)
        state[f"{colour[0]}inc"] = 1000 * table["terms"].get("increment", 0)
        if table["view"].get("offer_by") == colour:
            state[f"{colour[0]}draw"] = True
    return state | _outcome(table)


def game_full(table_id: str, table: Json, now: float) -> Json:
    terms = table["terms"]
    clock = {"initial": 1000 * terms.get("bank", 0), "increment": 1000 * terms.get("increment", 0)}
    return {
        "type": "gameFull",
        "id": table_id,
        **_kind_of_game(terms),
        **({"clock": clock} if "bank" in terms else _days(terms)),
        "perf": {"name": speed(terms).title()},
        "createdAt": round(1000 * now),
        "white": _holder(table, "white"),
        "black": _holder(table, "black"),
        "initialFen": "startpos",
        "state": game_state(table),
    }


def game_info(table_id: str, table: Json, colour: str) -> Json:
    moves, outcome, left = moves_made(table), _outcome(table), table["clocks"].get(colour)
    return {
        **dict.fromkeys(("id", "gameId", "fullId"), table_id),
        "fen": table["view"].get("fen", ""),
        "color": colour,
        "lastMove": moves[-1] if moves else "",
        "source": "friend",
        **outcome,
        "status": {"id": _STATUS_IDS[outcome["status"]], "name": outcome["status"]},
        **_kind_of_game(table["terms"]),
        "perf": speed(table["terms"]),
        "hasMoved": len(moves) > (colour == "black"),
        "opponent": _holder(table, OTHER[colour]),
        "isMyTurn": colour in table["turn"]["waiting"],
        **({} if left is None else {"secondsLeft": int(left)}),
        "compat": COMPAT,
    }


def exported(table_id: str, game: Json, pgn: str, started: float, ended: float) -> Json:
    """From an `ExportedGame`."""
    words = pgn.partition("\n\n")[2].split()
    moves = [each for each in words if each[0].isalpha()]
    winner = {"winner": game["winners"][0][0]} if len(game["winners"]) > 1 else {}
    if not game["finished"]:
        status, winner = "aborted", {}
    elif moves and moves[-1].endswith("#"):
        status = "mate"
    elif game["forfeits"]:
        status = _FORFEITS.get(game["forfeits"][0]["reason"], "resign")
    else:
        status = "resign" if winner else "stalemate" if game["notes"] == "Stalemate." else "draw"
    names = {colour: " & ".join(held) for colour, held in game["seats"].items()}
    return {
        "id": table_id,
        **_kind_of_game(game["terms"]),
        "variant": "standard",
        "perf": speed(game["terms"]),
        "createdAt": round(1000 * started),
        "lastMoveAt": round(1000 * ended),
        "status": status,
        **winner,
        "players": {at: {"user": {"id": it.lower(), "name": it}} for at, it in names.items()},
        "moves": " ".join(moves),
        "pgn": pgn,
    }
