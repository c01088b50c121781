"""The manual's pages, and searching them."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

CONTENTS = "index"


@dataclass(frozen=True)
class Page:
    id: str
    text: str

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0].lstrip("# ")


def folder() -> Path:
    return Path(str(files("misheard.manual")))


@cache
def pages() -> dict[str, Page]:
    """The contents page, then the pages in the order that it lists them."""
    texts = {file.stem: file.read_text(encoding="utf-8") for file in sorted(folder().glob("*.md"))}
    listed = re.findall(r"\(([\w-]+)\.md\)", texts[CONTENTS])
    return {id: Page(id, texts[id]) for id in dict.fromkeys([CONTENTS, *listed, *texts])}


def search(query: str) -> list[Page]:
    """The pages that hold every word, those that speak of it most first."""
    words = query.casefold().split()

    def weight(page: Page) -> int:
        text, title = page.text.casefold(), page.title.casefold()
        return min(text.count(word) + 20 * title.count(word) for word in words)

    if not words:
        return list(pages().values())
    return sorted(filter(weight, pages().values()), key=weight, reverse=True)


def anchor(heading: str) -> str:
    """What a link calls this heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
