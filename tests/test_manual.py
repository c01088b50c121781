"""The manual's commands and Python run, its links lead somewhere, and it defines every measure."""

import doctest
import pkgutil
import re
import shlex
import shutil
from glob import glob
from importlib import import_module

import pytest

import misheard.core
from misheard.core import manual
from misheard.core.measures.registry import COMPARISONS, MEASURES
from support import DATA, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SAMPLES = [DATA / name for name in ("published", "cases", "praat", "transcripts")]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def code_blocks(page):
    return re.findall(r"^```(console|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(code_blocks, PAGES)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, qapp):
    for folder in [*SAMPLES, ROOT / "resources" / "examples"]:
        shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in code_blocks(page):
        if language == "python" and code.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs
        elif language == "python":
            exec(code, names)
        else:
            for line in re.findall(r"^\$ misheard (.*)", code.replace("\\\n", " "), re.M):
                words = [each for word in shlex.split(line, comments=True) for each in expand(word)]
                result = run(*words)
                assert result.exit_code == 0, f"misheard {line}\n{result.output}"


def expand(word):
    return sorted(glob(word)) if "*" in word else [word]  # noqa: PTH207


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in map(manual.anchor, headings), f"{path}#{anchor}"


def test_the_contents_list_every_page():
    contents = manual.pages()[manual.CONTENTS].text
    assert [id for id in list(manual.pages())[1:] if f"({id}.md)" not in contents] == []


def test_every_measure_is_defined():
    text = manual.pages()["matrix"].text + manual.pages()["comparing"].text
    assert [id for id in {**MEASURES, **COMPARISONS} if f"`{id}`" not in text] == []


def test_every_public_name_loads_and_is_documented():
    text = manual.pages()["python"].text
    for name in misheard.core.__all__:
        assert callable(getattr(misheard.core, name)), name
        assert f"`{name}" in text, name


def test_docstring_examples():
    modules = pkgutil.walk_packages(misheard.core.__path__, "misheard.core.")
    results = [doctest.testmod(import_module(module.name)) for module in modules]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 0
