"""The manual's references agree with the code."""

import re
from pathlib import Path

from django.core.management import get_commands, load_command_class

from config.cli import OWN_APPS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def table(page):
    """For each row, the names in backticks in its first two cells."""
    rows = re.findall(r"^\| (`[^|]+)\|([^|]*)\|", (ROOT / "docs" / page).read_text(), re.MULTILINE)
    return [[re.findall(r"`([^`]+)`", cell) for cell in row] for row in rows]


def test_every_command_is_listed_with_its_actions():
    actual = {}
    for name, app in get_commands().items():
        if app in OWN_APPS:
            parser = load_command_class(app, name).create_parser("boardroom", name)
            choices = [each.choices or () for each in parser._actions if not each.option_strings]
            actual[name.replace("_", "-")] = {action for each in choices for action in each}

    assert {names[0]: set(actions) for names, actions in table("commands.md")} == actual


def test_every_setting_is_listed():
    source = "".join(
        (ROOT / "config" / name).read_text() for name in ("settings.py", "environment.py")
    )
    read = set(re.findall(r'\w\(\s*"([A-Z]+_[A-Z_]+)"', source))

    assert {name for names, _ in table("settings.md") for name in names} == read


def test_every_link_leads_to_a_file_and_the_readme_to_every_page():
    links = {
        page: {page.parent / to for to in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())}
        for page in PAGES
    }

    assert [to for each in links.values() for to in each if not to.exists()] == []
    assert set(PAGES[1:]) <= links[PAGES[0]]


def anchors(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_to_a_section_leads_to_exactly_one_heading():
    broken = [
        f"{page.name}: {to}#{anchor}"
        for page in PAGES
        for to, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text())
        if anchors(page.parent / to if to else page).count(anchor) != 1
    ]

    assert broken == []
