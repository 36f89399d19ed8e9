"""Programs written against an earlier release keep working. `stored/` lists what each offered."""

import inspect
import shutil
import tomllib
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import pytest

import sitrep
from cli.main import make_app
from schemas.settings import Settings
from sitrep.reading.source import Source
from tests.workspaces import Home

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=sorted(STORED.glob("offered-*.toml")), ids=attrgetter("stem"))
def offered(request):
    return tomllib.loads(request.param.read_text(encoding="utf-8"))


def assert_takes(function, listed):
    """Every call that the listed parameters allowed still binds, and to the same names."""
    now = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    signature, words = inspect.Signature(now), listed.split()
    names = [word.strip("*=") for word in words]
    by_place = [word.strip("=") for word in words if not word.startswith("*")]
    assert signature.bind_partial(*by_place).arguments == {name: name for name in by_place}
    signature.bind(**dict.fromkeys(names))
    signature.bind(**{word.strip("*"): None for word in words if not word.endswith("=")})


def test_the_python_api_takes_the_same_calls(offered):
    for name in offered["attributes"].split():
        attrgetter(name)(sitrep)
    for name, listed in offered["functions"].items():
        assert_takes(attrgetter(name)(sitrep), listed)


def test_a_module_that_moved_is_found_under_its_former_name(offered):
    assert [name for name in offered["modules"].split() if not find_spec(name)] == []
    assert import_module("sitrep.table").Table is sitrep.Table
    assert import_module("warehouse.workspace") is import_module("warehouse.store.workspace")


def test_the_commands_take_the_same_flags(offered):
    app = make_app(listed=False)
    for line in offered["commands"]:
        for turn in range(4):
            words = [(choices := word.split("|"))[turn % len(choices)] for word in line.split()]
            handler, _, _ = app.parse_args(words)
            assert handler.__name__ == words[0]


def test_no_setting_is_refused_for_its_name(offered):
    assert set(offered["source_settings"].split()) <= set(Source.model_fields)
    assert "no such setting" in refusal("writer.schedule.stepz")
    assert [name for name in offered["settings"].split() if "no such" in refusal(name)] == []


def refusal(name):
    try:
        Settings.from_mapping(tomllib.loads(f"{name} = 1"))
    except sitrep.InputError as error:
        return str(error)
    return ""


def test_the_views_keep_their_columns(offered, tmp_path):
    shutil.unpack_archive(STORED / "format-1.tar.xz", tmp_path)
    query = "SELECT table_name, column_name FROM duckdb_columns() WHERE schema_name = 'main'"
    then = {(view, name) for view, names in offered["views"].items() for name in names.split()}
    assert then <= set(Home(tmp_path).sql(query))


def test_the_flows_take_the_same_parameters(offered):
    for entrypoint, listed in offered["flows"].items():
        assert_takes(resolve_name(entrypoint).fn, listed)
