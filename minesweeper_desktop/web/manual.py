"""Renders the build guide and the settings reference as pages of the site."""

import re
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from minesweeper_desktop.paths import FIRMWARE_DIRECTORY

_DOCS_DIRECTORY = FIRMWARE_DIRECTORY / "docs"
_PAGE_NAMES = ("building", "settings")


def render_manual(template: str) -> dict[str, bytes]:
    """Return the pages and their images by path."""
    renderer = MarkdownIt("js-default").use(anchors_plugin, max_level=3)
    files = {}
    for name in _PAGE_NAMES:
        text = (_DOCS_DIRECTORY / f"{name}.md").read_text(encoding="utf-8")
        text = re.sub(r"\[([^\]]+)\]\((\w+)\.md(#[\w-]+)?\)", _convert_link, text)
        title = escape(text.partition("\n")[0].removeprefix("# "))
        page = template.replace("__TITLE__", title).replace("__BODY__", renderer.render(text))
        files[f"{name}.html"] = page.encode()
        for path in re.findall(r"\]\((images/[^)]+)\)", text):
            files[path] = (_DOCS_DIRECTORY / path).read_bytes()
    return files


def _convert_link(match: re.Match[str]) -> str:
    """A link to a page that the site lacks becomes its text."""
    text, name, fragment = match.groups("")
    return f"[{text}]({name}.html{fragment})" if name in _PAGE_NAMES else text
