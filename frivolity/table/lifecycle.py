"""A game's way through the states: authorized, played, suspended, held, ended."""

from hashlib import sha256

from frivolity.game.context import Result, Told
from frivolity.protocol import jids
from frivolity.protocol.errors import Refusal
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.table import burst
from frivolity.table.containment import RulesetError
from frivolity.table.effects import Append, Authorize, BotSettled, Conclude, Report, Send
from frivolity.table.match import TABLE, Entry, Match, ReplayError, opening
from frivolity.table.roster import Participant
from frivolity.table.table import LastGame, Playing, Table


def all_are_ready(table: Table) -> None:
    if table.settings.kill_game:
        end(table)
        return
    table.enter(State.AUTHORIZING)
    table.broadcast("volity.game_validation", State.AUTHORIZING.value)
    is_new = not (table.playing and table.playing.confirmed)
    table.effects.append(Authorize(is_new, [player.jid for player in table.players.seated()]))


def allow(table: Table, seed: str, confirmed: bool) -> None:
    """Start or resume. The ruleset goes first, so that its failure can still be a refusal."""
    resuming = table.playing is not None
    ready = [player for player in table.players.values() if player.ready]
    if table.match:
        match, entry = table.match, Entry(table.game_time, TABLE, "resume", [])
    else:
        match = Match(table.ruleset, table.policy.guard)
        seats = table.in_order(player.seat for player in ready if player.seat)
        entry = opening(table.options, seats, seed, table.ruleset.revision)
    try:
        told = match.play(entry)
    except (RulesetError, ReplayError) as error:
        refuse(table, Refusal("volity.prepare_game_failure", "the game's rules failed"))
        _mishap(table, error)
        return

    if not table.playing:
        table.games_started += 1
        table.invitations = 0
        # Records are public, and must not give away the address of a hidden table.
        game_id = sha256(f"{table.referee} {table.games_started}".encode()).hexdigest()[:20]
        table.playing = Playing(game_id, {seat: [] for seat in match.context.players}, table.now)
    for player in list(table.players.values()):
        # Whoever sat down during the suspension and slipped out was never agreed to.
        if not (player.present or player.ready or player.seat == player.held):
            del table.players[player.jid]
    table.match, table.last_game = match, None
    table.playing.epoch = table.now - entry.time
    table.playing.confirmed |= confirmed
    for player in ready:
        remember(table, player)
    table.enter(State.ACTIVE)
    table.broadcast("volity.resume_game" if resuming else "volity.start_game")
    _publish(table, told)
    _announce_leavers(table)
    table.players.clear_readiness()
    if match.context.result:
        end(table, match.context.result)
        return
    for player in table.players.values():
        if resuming and player.seat != player.held:
            burst.push(table, player)
        player.held = None


def refuse(table: Table, refusal: Refusal | None) -> None:
    """Leave `authorizing` by the way we came."""
    table.enter(State.SUSPENDED if table.playing else State.SETUP)
    table.broadcast("volity.game_validation", table.state.value)
    if refusal:
        table.broadcast("volity.message", refusal.tokens)
    table.unready_aloud()
    _announce_leavers(table)
    table.players.clear_readiness()
    if not table.playing:
        table.players.forget_the_absent()


def play(table: Table, entry: Entry) -> None:
    assert table.match
    context = table.match.context
    eliminated = context.eliminated
    _publish(table, table.match.play(entry))
    if context.result:
        end(table, context.result)
    elif context.eliminated != eliminated or table.deadlines.pop("stall", None) is not None:
        table.changed = True


def expire_game_timer(table: Table, name: str) -> None:
    try:
        play(table, Entry(table.game_time, TABLE, "timer", [name]))
    except (RulesetError, ReplayError) as error:
        # The timer would only fire again, so stop the clock and let the players decide.
        suspend(table, table.referee)
        _mishap(table, error)


def suspend(table: Table, by: str) -> None:
    assert table.playing
    table.playing.paused_at = table.game_time
    table.enter(State.SUSPENDED)
    for player in table.players.values():
        player.held = player.seat
    table.broadcast("volity.suspend_game", by)


def hold(table: Table, error: ReplayError) -> None:
    """Keep a game that cannot be rebuilt, until the ruleset is mended or its players kill it."""
    table.match = None
    table.hold = f"This game is on hold until its rules are repaired: {error}."
    if table.state in IN_PLAY:
        suspend(table, table.referee)
    elif table.state is State.AUTHORIZING:
        refuse(table, None)
    table.broadcast("volity.message", [f"literal.{table.hold}"])
    table.effects.append(Report(error))


def end(table: Table, result: Result | None = None) -> None:
    """With no result the game was cut short, and all its seats tie."""
    playing = table.playing
    assert playing
    places = result.places if result else []
    unplaced = [seat for seat in playing.history if not any(seat in place for place in places)]
    record = {
        "game_id": playing.id,
        "game_uri": table.ruleset.full_uri(table.options),
        "seats": playing.history,
        "winners": [*places, unplaced] if unplaced else places,
        "finished": result is not None,
        **(result.extras if result else {}),
    }
    table.effects.append(Conclude(playing.id, record, table.settings.record_games))
    if table.match and table.ruleset.has_view:
        viewers = {player.jid: table.viewer(player) for player in table.players.values()}
        table.last_game = LastGame(table.match, viewers)
    table.playing = table.match = None
    table.hold = ""
    table.games_completed += 1
    table.settings.kill_game = False
    table.players.forget_the_absent()
    for player in table.players.values():
        player.ready, player.held = False, None
    table.enter(State.SETUP)
    table.broadcast("volity.end_game")


def close(table: Table, reason: str) -> None:
    if table.playing:
        end(table)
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


def _publish(table: Table, told: list[Told]) -> None:
    assert table.playing and table.match
    journal, listeners = table.match.journal, table.players.listeners()
    table.effects.append(Append(table.playing.id, len(journal) - 1, journal[-1]))
    for each in told:
        recipients = [player.jid for player in listeners if each.reaches(player.seat)]
        table.effects.append(Send(recipients, f"game.{each.call.name}", each.call.args))


def _announce_leavers(table: Table) -> None:
    """Told any sooner, clients would clear the readiness that the bookkeeper asks them about."""
    for player in table.players.values():
        if player.ready and not player.present:
            table.broadcast("volity.player_stood", player.jid)


def _mishap(table: Table, error: RulesetError | ReplayError) -> None:
    if isinstance(error, ReplayError):
        hold(table, error)
    else:
        table.effects.append(Report(error))
