"""The game finder and the UI finder: one catalog, through discovery and through calls."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TypeVar

from frivolity.bookkeeper.base import BookkeeperBase
from frivolity.bookkeeper.catalog import Listing
from frivolity.config.bookkeeper import Provider, UiFile
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.protocol.versions import Version, VersionSpec
from frivolity.runtime import scheduling
from frivolity.xmpp.disco import Field, Info, Item

T = TypeVar("T")

MAX_URLS = 100


class Finder(BookkeeperBase):
    _reputations: Mapping[str, int] = {}
    """Of the UI files, as last read."""

    def on_discovery(self, answer: Callable[[], None]) -> None:
        async def refresh() -> None:
            await self.catalog.refresh()
            with suppress(Fault):
                await self._read_reputations()
            answer()

        scheduling.start("catalog refresh", refresh())

    def info(self, node: str | None) -> Info | None:
        if node is None:
            return Info(self.role, "Bookkeeper", {"volity-role": self.role})
        if listing := self.catalog.rulesets.get(node):
            return Info("ruleset", listing.title, _ruleset_info(listing))
        if node in self.catalog.uis:
            return Info("ui", self.catalog.uis[node][0].name, self._ui_info(node))
        return None if self.items(node) is None else Info()

    def items(self, node: str | None) -> Iterable[Item] | None:
        if node is None:
            return [Item(self.jid, "rulesets", "Rulesets")]
        if node == "rulesets":
            return [Item(self.jid, each.uri, each.title) for each in self.catalog.public]
        uri, _, branch = node.partition("|")
        if not (listing := self.catalog.rulesets.get(uri)):
            return () if node in self.catalog.uis else None
        return {
            "": [Item(self.jid, f"{uri}|parlors", "Parlors"), Item(self.jid, f"{uri}|uis", "UIs")],
            "parlors": [Item(jid) for jid in listing.parlors],
            "uis": [Item(self.jid, ui.url, ui.name or ui.url) for ui in listing.uis],
            "lobby": [Item(jid) for jid in listing.lobbies],
        }.get(branch)

    # Rulesets, and where to play them.

    @rpc("volity.get_rulesets")
    async def get_rulesets(self, caller: str) -> list[str]:
        await self.catalog.refresh()
        return [each.uri for each in self.catalog.public]

    @rpc("volity.get_ruleset_info")
    async def get_ruleset_info(self, caller: str, uri: str) -> dict[str, Field]:
        return _ruleset_info(await self._listing(uri))

    @rpc("volity.get_parlors")
    async def get_parlors(self, caller: str, uri: str) -> list[str]:
        return _matching((await self._listing(uri)).parlors.values(), _fragment(uri))

    @rpc("volity.get_factories")
    async def get_factories(self, caller: str, uri: str) -> list[str]:
        return _matching((await self._listing(uri)).factories.values(), _fragment(uri))

    @rpc("volity.get_lobbies")
    async def get_lobbies(self, caller: str, uri: str) -> list[str]:
        return (await self._listing(uri)).lobbies

    # UI files.

    @rpc("volity.get_uis")
    async def get_uis(
        self, caller: str, uri: str, constraints: dict[str, Value] | None = None
    ) -> list[str]:
        uis, wanted = (await self._listing(uri)).uis, dict(constraints or {})
        if version := _fragment(uri):
            if "ruleset-version" in wanted:
                raise Fault.of("version_given_twice")
            wanted["ruleset-version"] = version
        await self._read_reputations()
        tests = [self._test_for(name, value) for name, value in wanted.items()]
        return [ui.url for ui in uis if all(test(ui) for test in tests)]

    @rpc("volity.get_ui_info")
    async def get_ui_info(self, caller: str, urls: str | list[str]) -> Value:
        await self._read_reputations()
        if isinstance(urls, str):
            return {"url": urls, **self._ui_info(urls)}
        if len(urls) > MAX_URLS:
            raise Fault.of("too_many_files", most=MAX_URLS)
        return [{"url": url, **self._ui_info(url)} for url in urls]

    # Pluggable artwork, of which there is none.

    @rpc("volity.get_resource_uris")
    def get_resource_uris(self, caller: str) -> list[str]:
        return []

    @rpc("volity.get_resources")
    def get_resources(
        self, caller: str, uri: str, constraints: dict[str, Value] | None = None
    ) -> list[str]:
        return []

    @rpc("volity.get_resource_info")
    def get_resource_info(self, caller: str, urls: str | list[str]) -> list[Value]:
        if isinstance(urls, str):
            raise Refusal("volity.unknown_url", urls)
        return []

    async def _listing(self, uri: str) -> Listing:
        await self.catalog.refresh()
        if not (listing := self.catalog.rulesets.get(uri.partition("#")[0])):
            raise Refusal("volity.unknown_uri", uri)
        return listing

    async def _read_reputations(self) -> None:
        urls = list(self.catalog.uis)
        self._reputations = await self.read(lambda it: {url: it.reputation(url) for url in urls})

    def _ui_info(self, url: str) -> dict[str, Field]:
        if url not in self.catalog.uis:
            raise Refusal("volity.unknown_url", url)
        ui, ruleset = self.catalog.uis[url]
        return _without_blanks(
            {
                "name": ui.name,
                "description": ui.description,
                "ruleset": ruleset,
                "ruleset-version": ui.ruleset_version,
                "ecmascript-api": ui.ecmascript_api,
                "client-type": ui.client_types,
                "languages": ui.languages,
                "reputation": self._reputations.get(url, 0),
                "contact-email": ui.contact_email,
                "contact-jid": ui.contact_jid,
            }
        )

    def _test_for(self, constraint: str, value: Value) -> Callable[[UiFile], bool]:
        match constraint, value:
            case "client-type", str():
                return lambda ui: value in ui.client_types
            case "language", str():
                return lambda ui: value.lower() in ui.languages
            case "reputation", int() | float():
                return lambda ui: self._reputations.get(ui.url, 0) >= value
            case "ruleset-version", str():
                version = _parsed(Version.parse, value)
                return lambda ui: version in VersionSpec(ui.ruleset_version)
            case "ecmascript-api", str():
                version = _parsed(Version.parse, value)
                return lambda ui: version in VersionSpec(ui.ecmascript_api)
        raise Fault.of("unknown_constraint", constraint=constraint[:40])


def _ruleset_info(listing: Listing) -> dict[str, Field]:
    form = {"name": listing.title, "description": listing.description or listing.title}
    return _without_blanks({**form, "uri": listing.uri, "homepage": listing.homepage})


def _matching(providers: Iterable[Provider], spec: str) -> list[str]:
    """One whose version is not known may match, so it is listed."""
    wanted = _parsed(VersionSpec, spec)
    return [
        each.jid
        for each in providers
        if not (spec and each.version) or Version.parse(each.version) in wanted
    ]


def _fragment(uri: str) -> str:
    return uri.partition("#")[2]


def _parsed(parse: Callable[[str], T], text: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise Fault.of("bad_version", error=str(error)) from None


def _without_blanks(form: Mapping[str, Field]) -> dict[str, Field]:
    return {name: value for name, value in form.items() if value != ""}
