"""Two games that differ only in what is hidden from a viewer must look the same to that viewer.

The second game comes from another choice in the last move, from other luck in the last step, or
from changing the values that `hidden_from` names, as `change_secrets` may do itself. The first two
catch a secret that is let out as it is made, and the third one that is let out later.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from random import Random
from typing import Any

from frivolity.game import Move
from frivolity.game.game import Viewer
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.kit.check.fork import Fork, first_difference
from frivolity.kit.check.generated_inputs import scalars, variants
from frivolity.kit.check.hidden_state import HiddenState, Stock, secrets_in
from frivolity.kit.check.state_diff import CALLS_TOLD, changed_facts
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.table.match import TABLE, Match, ReplayError, RulesetError, contained

_SEATS = 2
"""How many seats, besides an observer, are looked at in one position."""
_TRIES = 4


def check_secrecy(match: Match, random: Random) -> None:
    real = _last_step_again(match)
    viewers = [None, *random.sample(real.viewers[1:], min(_SEATS, len(real.viewers) - 1))]
    if match.journal[-1].seat != TABLE:
        _vary_the_move(match, real, viewers, random)
    if "change_secrets" in match.ruleset.hooks:
        for viewer in viewers:
            _let_the_game_change_them(match, viewer, random)
    if "hidden_from" not in match.ruleset.hooks:
        return
    lucky = _last_step_again(match, seed=f"{random.getrandbits(64):x}")
    for viewer in viewers:
        if _hidden_differences(real, lucky, viewer):
            _compare(real, lucky, viewer, "With other luck in the last step")
    stock = _stock(match, random)
    for viewer in viewers:
        # A changed secret may make a position that the rules were never meant to meet.
        with suppress(RulesetError, ReplayError):
            _change_the_secrets(match, viewer, stock, random)


def _last_step_again(match: Match, seed: str = "") -> Fork:
    fork, entry = Fork(match, len(match.journal) - 1), match.journal[-1]
    if seed and fork.match.journal:
        fork.match.context.seed = seed
    elif seed:
        entry = entry._replace(args=[*entry.args[:2], seed, *entry.args[3:]])
    fork.enter(entry)
    return fork


def _vary_the_move(match: Match, real: Fork, viewers: Sequence[Viewer], random: Random) -> None:
    entry, other = match.journal[-1], Fork(match, len(match.journal) - 1)
    made = Move(entry.name, *entry.args)
    alike = [move for move in other.moves(entry.seat) if move.name == made.name]
    if any(move.example for move in alike):
        alike += [move for move in variants(made) if len(move.args) == len(made.args)]
    if not (alike := [move for move in alike if move != made]):
        return
    before = {viewer: _all_secrets(other, viewer) for viewer in viewers}
    move = random.choice(alike)
    if other.play(entry.seat, move) or other.over:
        return
    change = f"Had {entry.seat} played {move} in place of {made}"
    chosen = Counter(scalars(made.args)) - Counter(scalars(move.args))
    for viewer in viewers:
        if viewer == entry.seat:
            continue
        is_told_alike = real.told(viewer) == other.told(viewer)
        if is_told_alike and real.view(viewer) == other.view(viewer):
            unseen = f"{change}, live play would show {_who(viewer)} no difference. Yet"
            _require_equal(Fork.burst, real, other, viewer, f"{unseen} their burst")
            _require_equal(Fork.moves, real, other, viewer, f"{unseen} their legal moves")
        # A card that is discarded face up also changes nothing but a hidden hand.
        is_sealed = any(new in chosen for _, new in _all_secrets(real, viewer) - before[viewer])
        if (is_sealed or is_told_alike) and _hidden_differences(real, other, viewer):
            _compare(real, other, viewer, change)


def _all_secrets(fork: Fork, viewer: Viewer) -> Counter[tuple[str, Value]]:
    """Each with the name of the attribute that holds it."""
    secrets = HiddenState(fork.match, viewer).secrets()
    return Counter((name, each) for (name, _), held in secrets.items() for each in scalars(held))


def _stock(match: Match, random: Random) -> Stock:
    """The secrets of other deals and of listed moves.

    Where every deal has the same values, as with roles, their counts are public. Those are left
    out, and so only shuffled.
    """
    opening = Fork(match, 1).match
    deals = [_last_step_again(opening, f"{random.getrandbits(64):x}").match for _ in range(_TRIES)]
    stock = defaultdict[tuple[str, type], list[Any]](list)
    for kind, secrets in HiddenState(match, None).secrets().items():
        dealt = [secrets_in(getattr(deal.game, kind[0], None)) for deal in deals]
        if any(dealt) and len({repr(sorted(map(repr, each))) for each in dealt}) == 1:
            continue
        stock[kind] += [*secrets, *(s for each in dealt for s in each if type(s) is kind[1])]
        for entry in match.journal:
            if entry.seat != TABLE and not any(dealt) and any(s in entry.args for s in secrets):
                stock[kind] += _arguments_like(entry.name, secrets, match)
                break
    return stock


def _arguments_like(name: str, secrets: Sequence[Any], match: Match) -> list[Any]:
    """For a secret that a player chose: what the listed moves of that name have in its place."""
    listed = [move.args for _, move in Fork(match).turns() if move.name == name]
    columns = (list(column) for column in zip(*listed, strict=False))
    return next((column for column in columns if all(each in column for each in secrets)), [])


def _change_the_secrets(match: Match, viewer: Viewer, stock: Stock, random: Random) -> None:
    real, other = Fork(match), Fork(match)
    HiddenState(other.match, viewer).change(stock, random)
    if not (differences := _hidden_differences(real, other, viewer)):
        return
    attributes = {f"self.{name}" for name, _ in HiddenState(real.match, viewer).secrets()}
    change = f"With other secrets in {', '.join(sorted(attributes))}"
    _compare(real, other, viewer, change)
    for seat, move in _next_moves(real, viewer, random):
        objections = real.play(seat, move), other.play(seat, move)
        if seat == viewer and str(objections[0]) != str(objections[1]):
            answers = first_difference(*([_answer(each)] for each in objections))
            text = f"{change}, the answer to {move} from {viewer} changes: {answers}."
            raise Flaw(Kind.LEAK, text, "refusal")
        if all(objections):
            continue
        # A move may turn a secret up, or use it. Those that it leaves alone must stay secret.
        if not any(objections) and _hidden_differences(real, other, viewer) == differences:
            _compare(real, other, viewer, f"{change}, and after {seat} plays {move}")
        return


def _let_the_game_change_them(match: Match, viewer: Viewer, random: Random) -> None:
    other, hook = Fork(match), match.ruleset.hooks["change_secrets"]
    if contained(nullcontext, lambda: hook(other.match.game, viewer, random)):
        _compare(Fork(match), other, viewer, "After change_secrets")


def _next_moves(fork: Fork, viewer: Viewer, random: Random) -> Iterator[tuple[str, Move]]:
    """Moves that the viewer should be refused, made from what is hidden; then a legal one."""
    turns = fork.turns()
    if viewer and turns:
        secrets = [secret for _, secret in _all_secrets(fork, viewer)]
        listed = fork.moves(viewer)
        for _ in range(_TRIES):
            move = random.choice(turns)[1]
            fitting = [s for s in secrets if move.args and type(s) is type(move.args[-1])]
            if fitting:
                move = Move(move.name, *move.args[:-1], random.choice(fitting))
            if move not in listed:
                yield viewer, move
    yield from random.sample(turns, min(1, len(turns)))


def _answer(objection: Refusal | Fault | None) -> str:
    return str(objection or "accepted")


def _hidden_differences(real: Fork, other: Fork, viewer: Viewer) -> set[str]:
    """Where two games differ, if that is only in values hidden from the viewer. Else nothing."""
    if real.over or other.over:
        return set()
    hidden = HiddenState(real.match, viewer)
    if not hidden.paths or hidden.paths != HiddenState(other.match, viewer).paths:
        return set()
    these, those = real.facts(), other.facts()
    changed = {fact for fact in changed_facts(these, those) if fact != CALLS_TOLD}
    same_shape = these.keys() == those.keys()
    return changed if same_shape and all(map(hidden.covers, changed)) else set()


def _compare(real: Fork, other: Fork, viewer: Viewer, change: str) -> None:
    lead = f"{change}, only what is hidden from {_who(viewer)} differs. Yet"
    _require_equal(Fork.told, real, other, viewer, f"{lead} what they are told")
    _require_equal(Fork.view, real, other, viewer, f"{lead} their view")
    _require_equal(Fork.burst, real, other, viewer, f"{lead} their burst")
    _require_equal(Fork.moves, real, other, viewer, f"{lead} their legal moves")
    _require_equal(_turn, real, other, viewer, f"{lead} whose turn it is")


def _turn(fork: Fork, viewer: Viewer) -> Sequence[str]:
    """In a secret turn the table shows nobody who is waited for."""
    return () if fork.match.turn_is_secret() else fork.match.waiting_for(fork.time)


def _require_equal(
    seen: Callable[[Fork, Viewer], Sequence[object]],
    real: Fork,
    other: Fork,
    viewer: Viewer,
    subject: str,
) -> None:
    these, those = seen(real, viewer), seen(other, viewer)
    if these != those:
        text = f"{subject} would change: {first_difference(these, those)}."
        raise Flaw(Kind.LEAK, text, seen.__name__)


def _who(viewer: Viewer) -> str:
    return viewer or "an observer"
