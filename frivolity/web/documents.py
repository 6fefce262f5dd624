"""The two HTML documents of the application: the page, and what shows when it is out of reach."""

from html import escape
from string import Template
from typing import Any

from frivolity.config.web import WebSettings
from frivolity.i18n import Words, direction
from frivolity.web import files, policy
from frivolity.web.content import Content
from frivolity.web.release import Release
from frivolity.web.responses import words_for_page

OFFLINE_STYLE = "body{font:1.1rem/1.5 system-ui,sans-serif;margin:20vh 1rem;text-align:center}"
OFFLINE_SCRIPT = """if (location.pathname !== "/offline") setInterval(() => {
  fetch("/version").then((response) => response.ok && location.reload(), () => {});
}, 5000);"""
"""A timed refresh would interrupt a screen reader at each try."""


class Documents:
    def __init__(self, settings: WebSettings, release: Release) -> None:
        self._settings = settings
        self._release = release
        self._templates = {
            name: Template((files.STATIC / f"{name}.html").read_text())
            for name in ("index", "offline")
        }
        self._policies = {
            "index": policy.allowing(script=release.import_map),
            "offline": policy.allowing(script=OFFLINE_SCRIPT, style=OFFLINE_STYLE),
        }
        self._made: dict[tuple[str, str], Content] = {}

    def send(self, request: Any, name: str) -> bytes:
        language = words_for_page(request).language
        if (name, language) not in self._made:
            page = self._templates[name].substitute(self._values(language))
            self._made[name, language] = Content(page.encode(), "text/html; charset=utf-8")
        request.setHeader("Content-Security-Policy", self._policies[name])
        request.setHeader("Vary", "Accept-Language, Cookie")
        return self._made[name, language].send(request)

    def _values(self, language: str) -> dict[str, str]:
        club, release, words = self._settings.club, self._release, Words(language)
        texts = {
            "language": language,
            "direction": direction(language),
            "name": club.name.strip(),
            "welcome": club.welcome.strip(),
            "logo": "/logo" if club.logo else f"{release.folder}/logo.svg",
            "static": release.folder,
            "needs_script": words.t("This site needs JavaScript."),
            "account": words.t("Account"),
            "offline": words.t("You are offline, or the site is. This page keeps trying."),
        }
        inline = {
            "import_map": release.import_map,
            "style": OFFLINE_STYLE,
            "script": OFFLINE_SCRIPT,
        }
        return {name: escape(text) for name, text in texts.items()} | inline
