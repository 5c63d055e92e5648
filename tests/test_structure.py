"""What the import rules cannot see: modules that are named in strings, folders that are listed, and circles."""

import graphlib
import pkgutil
import re
from pathlib import Path

import grimp
import pytest

from bbcore import kit
from bbcore.checks.registry import MODES
from bbcore.sandbox.profiles import TOOL_PACKAGES
from bbcore.suite.build_cache import BUILD_PACKAGES

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("bbcore", "bbtui", exclude_type_checking_imports=True, cache_dir=None)


def packages_needed_by(graph, *modules):
    own = [one for module in modules for one in graph.modules if one == module or one.startswith(f"{module}.")]
    return {name.split(".")[1] for one in own for name in graph.find_upstream_modules(one) if "." in name}


def test_no_files_import_each_other_in_a_circle(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules


def test_the_tools_may_read_all_that_they_import_and_no_more(graph):
    assert packages_needed_by(graph, "bbcore.toolbox") == set(TOOL_PACKAGES)


def test_the_build_caches_key_covers_all_that_an_instance_is_built_with(graph):
    builders = ("bbcore.suite.build_job", "bbcore.suite.assembly", "bbcore.suite.kit")
    assert packages_needed_by(graph, *builders) == set(BUILD_PACKAGES)


def test_every_module_that_is_named_in_a_string_exists(graph):
    sources = [path for folder in ("core", "bbtui") for path in (ROOT / folder).rglob("*.py")]
    named = {name for path in sources for name in re.findall(r'"(bbcore(?:\.[a-z_]+)+(?::\w+)?)"', path.read_text())}
    assert "bbcore.checks.file_job:examine" in named
    assert [name for name in named if name.partition(":")[0] not in graph.modules] == []
    assert all(callable(pkgutil.resolve_name(name)) for name in named if ":" in name)


def test_the_manual_has_every_name_of_the_kit_and_every_mode():
    reference, scoring = ((ROOT / "docs" / name).read_text() for name in ("kit.md", "scoring.md"))
    assert [name for name in kit.__all__ if not re.search(rf"`{name}\b", reference)] == []
    assert [name for name in MODES if f"| `{name}` |" not in scoring] == []


def test_the_files_that_the_manual_links_to_exist():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"]\((?!https?:)([^)#]+)", page.read_text())]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
