"""A game's way through the states: authorized, played, suspended, held, ended."""

from collections.abc import Sequence
from hashlib import sha256

from frivolity.game.game import Result
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table import burst, turns
from frivolity.table.effects import Authorize, BotSettled, Conclude, Report
from frivolity.table.match import TABLE, Entry, Match, ReplayError, RulesetError, opening
from frivolity.table.table import Clocks, CurrentGame, LastGame, Participant, Table


def all_are_ready(table: Table) -> None:
    if table.settings.kill_game:
        end(table, "killed")
        return
    _begin_authorizing(table)
    is_new = not (table.playing and table.playing.confirmed)
    verified = [each.jid for each in table.players.seated() if table.is_being_verified(each)]
    table.effects.append(Authorize(is_new, verified))


def resume_unasked(table: Table) -> None:
    """An agreed suspension has run out. Whoever is not there now has a clock running."""
    table.note("resumed")
    _resume(table)


def review_hold(table: Table) -> None:
    """A game whose rules are mended goes on: at once if it is slow, or else when all are there."""
    playing = table.playing
    if not (playing and table.match):
        return
    if playing.was_held:
        playing.was_held = False
        table.note("mended")
    if playing.stopped_by_hold:
        players = table.players.values() if table.terms.is_slow else table.players.listeners()
        back = {each.seat for each in players if each.seat == each.held}
        if playing.history.keys() <= back | table.out_of_game:
            playing.stopped_by_hold = False
            _resume(table)


def allow(table: Table, seed: str, confirmed: bool) -> None:
    """Start or resume. The ruleset goes first, so that its failure can still be a refusal."""
    resuming = table.playing is not None
    if table.match:
        match, entry = table.match, Entry(table.game_time, TABLE, "resume", [])
    else:
        match = Match(table.ruleset, table.policy.guard)
        seats = table.in_order(table.players.taken())
        entry = opening(table.options, seats, seed, table.ruleset.revision, table.terms.dump())
    try:
        told = match.play(entry)
    except (RulesetError, ReplayError) as error:
        refuse(table, Refusal("volity.prepare_game_failure", "the game's rules failed"))
        _mishap(table, error)
        return

    leavers = _leavers(table) + (_unseat_the_unready(table) if resuming else [])
    table.playing = table.playing or _begin_game(table, match.context.players)
    table.match, table.last_game = match, None
    table.playing.epoch = table.now - entry.time
    table.playing.confirmed |= confirmed
    table.playing.suspension_agreed = table.playing.stopped_by_hold = False
    for player in table.players.values():
        player.asking_for = None
        if player.seat:
            remember(table, player)
    table.enter(State.ACTIVE)
    table.broadcast("volity.resume_game" if resuming else "volity.start_game")
    turns.advance(table, entry, told)
    turns.keep_holidays(table)
    turns.publish(table, told)
    for jid in leavers:
        table.broadcast("volity.player_stood", jid)
    table.players.clear_readiness()
    if match.context.result:
        end(table, "finished", result=match.context.result)
        return
    for player in table.players.values():
        if resuming and player.seat != player.held:
            burst.push(table, player)
        player.held = None


def refuse(table: Table, refusal: Refusal | None) -> None:
    """Leave `authorizing` by the way we came. An outage costs a slow game nobody's readiness."""
    leavers = _leavers(table)
    table.enter(State.SUSPENDED if table.playing else State.SETUP)
    table.broadcast("volity.game_validation", table.state.value)
    if refusal:
        table.broadcast("volity.message", refusal.tokens)
        if table.booking:
            table.booking.agreed.clear()
    if refusal or not table.terms.is_slow:
        table.unready_aloud()
    for jid in leavers:
        table.broadcast("volity.player_stood", jid)
    if not (table.playing or table.terms.is_slow):
        table.players.forget_the_absent()


def finish(table: Table) -> None:
    """End a game that `turns.play` has found to be over."""
    assert table.match
    result = table.match.context.result
    end(table, "finished" if result else "unattended", result=result)


def expire_game_timer(table: Table, name: str) -> None:
    try:
        if turns.play(table, Entry(table.game_time, TABLE, "timer", [name])):
            finish(table)
    except (RulesetError, ReplayError) as error:
        # The timer would only fire again, so stop the clock and let the players decide.
        suspend(table, "rules_failed")
        _mishap(table, error)


def suspend(table: Table, reason: str, by: str = "") -> None:
    assert table.playing
    table.playing.asking_to_suspend, table.playing.takeback = [], None
    table.playing.suspension_agreed = reason == "agreed"
    table.playing.paused_at = table.game_time
    table.enter(State.SUSPENDED)
    for player in table.players.values():
        player.held = player.seat
    table.broadcast("volity.suspend_game", by or table.referee)
    table.note("suspended", reason=reason, by=by)


def hold(table: Table, error: ReplayError) -> None:
    """Keep a game that cannot be rebuilt, until the ruleset is mended or its players kill it."""
    assert table.playing
    table.match, table.playing.was_held = None, True
    table.held_by = Fault.of("game_on_hold", error=str(error))
    if table.state in IN_PLAY:
        suspend(table, "rules_failed")
        table.playing.stopped_by_hold = True
    elif table.state is State.AUTHORIZING:
        refuse(table, None)
    table.broadcast("volity.message", [f"literal.{table.hold}"])
    table.effects.append(Report(error))


def end(table: Table, reason: str, *, result: Result | None = None, by: str = "") -> None:
    """`reason` is for the news: docs/terms.md lists them."""
    playing = table.playing
    assert playing
    record = _record(table, reason, result)
    if record.get("aborted") and reason in ("finished", "forfeit"):
        reason = "aborted"
    table.note("ended", reason=reason, by=by, game_id=playing.id, winners=record["winners"])
    table.was_aborted, table.rematch_of = bool(record.get("aborted")), ""
    table.last_seats = dict.fromkeys(playing.history, "")
    for player in table.players.people_with_seats():
        if table.terms.is_slow and player.seat:
            table.last_seats[player.seat] = jids.bare(player.jid)
    table.effects.append(Conclude(playing.id, record, table.settings.record_games))
    if table.match and table.ruleset.has_view:
        viewers = {player.jid: table.viewer(player) for player in table.players.values()}
        table.last_game = LastGame(table.match, viewers, turns.option_clocks(table))
    table.playing = table.match = table.booking = None
    table.held_by, table.holidays = None, {}
    table.games_completed += 1
    table.settings.kill_game = False
    table.players.forget_the_absent()
    for player in table.players.values():
        player.ready, player.held = False, None
    table.enter(State.SETUP)
    table.broadcast("volity.end_game")


def close(table: Table, reason: str, by: str = "") -> None:
    if table.playing:
        end(table, "discarded" if by else "closed", by=by)
    elif table.state not in AT_REST:
        refuse(table, None)
    table.closed = reason
    table.effects += [
        BotSettled(jid, arrived=False) for jid in table.bots if jid in table.deadlines
    ]
    table.bots.clear()
    table.deadlines.clear()
    table.changed = True


def remember(table: Table, player: Participant) -> None:
    """Enter a player in the history of their seat."""
    assert table.playing and player.seat
    history = table.playing.history[player.seat]
    if jids.bare(player.jid) not in history:
        history.append(jids.bare(player.jid))


def latest_game_id(table: Table) -> str:
    """Records are public, and must not give away the address of a hidden table."""
    return sha256(f"{table.referee} {table.games_started}".encode()).hexdigest()[:20]


def _resume(table: Table) -> None:
    if table.settings.kill_game:
        table.settings.kill_game = False
        table.broadcast("volity.kill_game", table.referee, False)
    if table.state is State.SUSPENDED:
        table.unready_aloud()
        _begin_authorizing(table)
    allow(table, seed="", confirmed=False)


def _begin_game(table: Table, seats: Sequence[str]) -> CurrentGame:
    table.games_started += 1
    table.invitations = 0
    for account in table.access.invited:
        table.access.end_invitation(account, "expired")
    table.reserved, table.last_seats = {}, {}
    clocks = Clocks.for_new_game(table.terms, seats, table.seats_of_own_bots())
    history: dict[str, list[str]] = {seat: [] for seat in seats}
    return CurrentGame(
        latest_game_id(table),
        history,
        table.now,
        hidden=table.access.private,
        clocks=clocks if table.terms else None,
        yet_to_play=list(seats),
    )


def _unseat_the_unready(table: Table) -> list[str]:
    """Whoever sat down during the suspension and is not ready was never agreed to.

    Returns those of them who are in the room, whose standing up must be announced.
    """
    unready = [p for p in table.players.values() if not p.ready and p.seat not in (None, p.held)]
    for player in unready:
        player.seat = None
        if not player.present:
            del table.players[player.jid]
    return [player.jid for player in unready if player.present]


def _record(table: Table, reason: str, result: Result | None) -> dict[str, Value]:
    playing = table.playing
    assert playing
    record = {
        "game_id": playing.id,
        "game_uri": table.ruleset.full_uri(table.options),
        "seats": playing.history,
        **playing.outcome(result or _result_of_sides(table), reason),
    }
    if table.terms:
        record["terms"] = table.terms.dump()
    if table.terms or playing.forfeits:
        record["forfeits"] = playing.listed_forfeits()
    if table.booking and table.booking.origin:
        record["origin"] = table.booking.origin
    elif table.rematch_of:
        record["origin"] = {"kind": "rematch", "id": table.rematch_of}
    if playing.hidden or not table.settings.show_table:
        record["hidden"] = True
    return record


def _result_of_sides(table: Table) -> Result | None:
    """A game of partners that is cut short is lost by the side that forfeited first."""
    assert table.playing
    if not (table.ruleset.game.partner_seats and table.playing.forfeits):
        return None
    first, seats = set(table.playing.forfeits[0].seats), list(table.playing.history)
    losers = [seat for seat in seats if first.intersection(table.ruleset.side_of(seat))]
    return Result([[seat for seat in seats if seat not in losers], losers], {"teams": True})


def _begin_authorizing(table: Table) -> None:
    table.enter(State.AUTHORIZING)
    table.broadcast("volity.game_validation", State.AUTHORIZING.value)


def _leavers(table: Table) -> list[str]:
    """Those who have left during `authorizing`, which nobody has been told yet."""
    return [p.jid for p in table.players.values() if table.is_being_verified(p) and not p.present]


def _mishap(table: Table, error: RulesetError | ReplayError) -> None:
    if isinstance(error, ReplayError):
        hold(table, error)
    else:
        table.effects.append(Report(error))
