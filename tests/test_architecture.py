import re

from signalbook import paths, registry


def test_only_a_model_imports_itself():
    for path in paths.PACKAGE.rglob("*.py"):
        own, source = path.relative_to(paths.PACKAGE).parts[0], path.read_text()
        for model in set(registry.MODELS) - {own}:
            pattern = rf"^\s*(from|import) signalbook(\.| import .*\b){model}\b"
            assert not re.search(pattern, source, re.MULTILINE), f"{path} imports {model}"


def test_the_models_have_the_same_shape():
    jobs = ("params", "kernel", "simulation", "measures", "experiments", "claims", "findings")
    for model in registry.MODELS:
        for job in (*jobs, "analysis", "figures"):
            assert (paths.PACKAGE / model / f"{job}.py").exists(), f"{model} lacks {job}"
