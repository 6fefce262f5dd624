"""Requests that lead a player back to their games, or out of them."""

from typing import Literal

from frivolity.club.errors import Denied
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.web.gateway import Gateway
from frivolity.web.requests.records import named
from frivolity.web.tab import Tab

RESULTS_SHOWN = 10


@rpc("my_games")
async def my_games(gateway: Gateway, tab: Tab) -> Value:
    """`tables`, most urgent first; and `results`, of games that ended without the visitor."""
    me, tables, results = jids.bare(tab.visitor.jid), [], []
    gateway.limits.lookups.spend(tab.address)
    answers = await gateway.parlors.ask_each(tab.visitor, "frivolity.my_games")
    for parlor, answer in answers.items():
        where = {"parlor": parlor, "game": answer["name"]}
        for table in answer["tables"]:
            others = [each for each in table.pop("players") if each != me]
            if table.get("challenged") and gateway.club.is_unwanted(others, tab.visitor.blocks):
                continue
            tables.append({**table, **where, "others": [*map(gateway.names.describe, others)]})
        results += [named(gateway.names, tab, each["record"]) | where for each in answer["results"]]
    tables.sort(key=lambda each: (not each["your_turn"], not each["deadline"], each["deadline"]))
    results.sort(key=lambda each: each["end_time"], reverse=True)
    return {"tables": tables, "results": results[:RESULTS_SHOWN]}


@rpc("games_at_stake")
async def games_at_stake(gateway: Gateway, tab: Tab) -> int:
    """In how many running games the visitor has a seat, which they would lose by signing out."""
    return sum(each["state"] != State.SETUP for each in (await my_games(gateway, tab))["tables"])


@rpc("dismiss_result")
async def dismiss_result(gateway: Gateway, tab: Tab, parlor: str, game_id: str) -> None:
    jid = gateway.parlors.settings(parlor).jid
    await tab.visitor.ask(jid, "frivolity.dismiss_result", game_id)


@rpc("last_game")
async def last_game(gateway: Gateway, tab: Tab, table_id: str) -> Value:
    """The record of a table's last game, even once it has closed, if the visitor may see it."""
    gateway.limits.lookups.spend(tab.address)
    answers = await gateway.parlors.ask_each(tab.visitor, "frivolity.get_last_game", table_id)
    return next((named(gateway.names, tab, each) for each in answers.values() if each), None)


@rpc("leave_table")
async def leave_table(
    gateway: Gateway, tab: Tab, table_id: str, how: Literal["resign", "discard", "stand"]
) -> None:
    """To `stand` from a table that is the visitor's alone also closes it."""
    visitor = tab.visitor
    gateway.limits.lookups.spend(tab.address)
    async with gateway.matchmaker.at_table(visitor, table_id) as table:
        if how != "stand":
            await table.ask(f"frivolity.{how}")
            return
        if table.state is not State.SETUP:
            raise Denied("The game has begun.")
        away = (each["jid"] for each in table.latest["table"]["away"])
        people = {jids.bare(jid) for jid in (*table.seats, *away) if not table.is_bot(jid)}
        await table.ask("volity.stand", visitor.jid)
        try:
            if people <= {jids.bare(visitor.jid)}:
                await table.ask("frivolity.discard")
        except Fault as fault:
            if fault.code != Code.FORBIDDEN:
                raise
