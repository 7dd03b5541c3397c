import inspect
import re

import pytest
from IPython.core.formatters import DisplayFormatter

import signalbook as sb
from signalbook import paths, registry
from signalbook.settings import describe
from tests.models import sizes


def test_only_a_model_imports_itself():
    for path in paths.PACKAGE.rglob("*.py"):
        own, source = path.relative_to(paths.PACKAGE).parts[0], path.read_text()
        for model in set(registry.MODELS) - {own}:
            pattern = rf"^\s*(from|import) signalbook(\.| import .*\b){model}\b"
            assert not re.search(pattern, source, re.MULTILINE), f"{path} imports {model}"


def test_the_models_have_the_files_that_the_guide_lists():
    guide = (paths.ROOT / "book/guide/contributing.md").read_text()
    files = re.findall(r"^   \| `(\w+\.py)`", guide, re.MULTILINE)
    assert len(files) > 10
    for model in registry.MODELS:
        assert not [name for name in files if not (paths.PACKAGE / model / name).exists()], model


@pytest.mark.parametrize("model", registry.MODELS)
def test_a_run_shows_its_setting_and_measures_in_jupyter(model):
    package = registry.load(model)
    run = package.simulate(package.Params(**sizes(model).TINY), 3)
    shown = DisplayFormatter().format(run)[0]
    assert shown["text/plain"] == f"<{model} run: seed 3, {describe(run.params.departures())}>"
    assert all(f"<th>{name}</th>" in shown["text/html"] for name in package.Runs().measure(run))


@pytest.mark.parametrize("model", registry.MODELS)
def test_every_column_of_every_table_is_explained(model):
    engine = registry.load(model).ENGINE
    params = engine.params(**sizes(model).TINY)
    for table in engine.tables:
        settings = {"seed", *engine.params.model_fields, *table.model_fields}
        columns = set(sb.sweep(params, table=table.name)) - settings
        if table.name == "traces":
            columns -= set(sb.sweep(params))
        assert columns <= set(re.findall(r"`(\w+)`", inspect.getdoc(table))), table.name
