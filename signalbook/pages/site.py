"""From chapters to a site. A chapter runs again only if it, the code or the data has changed."""

import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import nbformat

from signalbook import paths
from signalbook.errors import InputError, RunError
from signalbook.files import explained, make_folder
from signalbook.pages.render import render
from signalbook.progress import progress_bar
from signalbook.sweeps.executor import thread_count

_SETTINGS = ("_config.yml", "_toc.yml")


def copy_book(folder: Path) -> None:
    """Put an editable copy of the book in a folder that holds nothing yet."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: choose a new one")
    with explained(folder):
        _copy(paths.ROOT / "book", folder / "book")
        for name in _SETTINGS:
            shutil.copyfile(paths.ROOT / name, folder / name)


def _copy(source: Path, target: Path) -> None:
    """Copy the files that differ, so that Sphinx sees which are new. Modes are not copied."""
    for path in source.rglob("*"):
        relative = path.relative_to(source)
        if path.is_file() and not any(part.startswith(".") for part in relative.parts):
            copy = target / relative
            if not copy.exists() or copy.read_bytes() != path.read_bytes():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


def _execute(source: Path, executed: Path, inputs: str) -> None:
    stamp, digest = executed.with_suffix(".digest"), _digest(source) + inputs
    if executed.exists() and stamp.exists() and stamp.read_text() == digest:
        return
    executed.parent.mkdir(parents=True, exist_ok=True)
    stamp.unlink(missing_ok=True)
    # The "python3" kernel must be this environment's, and chapters already run side by side.
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    kernels = str(Path(sys.prefix, "share", "jupyter"))
    environment = os.environ | {
        "PATH": search,
        "JUPYTER_PATH": kernels,
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [
        sys.executable,
        "-m",
        "papermill",
        "--no-progress-bar",
        "--no-request-save-on-cell-execute",
        str(source),
        str(executed),
    ]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().splitlines()[-1]
        raise RunError(f"{source.name} failed with {cause} (see {executed})")
    stamp.write_text(digest)


def _execute_all(book: Path, chapters: list[Path], executed: Path, workers: int | None) -> None:
    inputs = _digest(*sorted([*paths.PACKAGE.rglob("*.py"), *paths.DATA.rglob("*.parquet")]))
    pool = ThreadPoolExecutor(thread_count(workers))
    try:
        jobs = [pool.submit(_execute, book / one, executed / one, inputs) for one in chapters]
        for job in progress_bar(as_completed(jobs), "chapters", len(jobs)):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _stage(root: Path, chapters: list[Path], executed: Path, stage: Path) -> None:
    with TemporaryDirectory() as scratch:
        fresh = Path(scratch)
        _copy(root / "book", fresh)
        for name in _SETTINGS:
            shutil.copyfile(root / name, fresh / name)
        for chapter in chapters:
            (fresh / chapter).unlink()
            page = PurePosixPath(chapter.with_suffix("").as_posix())
            render(nbformat.read(executed / chapter, 4), root / "book" / chapter, fresh, page)
        for path in stage.rglob("*"):
            if path.is_file() and not (fresh / path.relative_to(stage)).exists():
                path.unlink()
        _copy(fresh, stage)
    # With no page to write, Sphinx would not copy a changed stylesheet either.
    for page_source in sorted(stage.rglob("*.md"))[:1]:
        page_source.touch()


def build_site(out: Path | None = None, workers: int | None = None) -> Path:
    """Build the book in the current folder, or else the package's own. Returns the site."""
    root = Path.cwd() if all(map(Path.exists, map(Path, [*_SETTINGS, "book"]))) else paths.ROOT
    work = Path.cwd() / "_build"
    site = (out or work / "html").absolute()
    if site.is_dir() and any(site.iterdir()) and not (site / ".buildinfo").exists():
        raise InputError(f"{site} holds files that are not a built site: choose an empty folder")
    make_folder(work)
    make_folder(site)
    found = (path.relative_to(root / "book") for path in (root / "book").rglob("*.ipynb"))
    chapters = sorted(path for path in found if not path.parent.name.startswith("."))
    _execute_all(root / "book", chapters, work / "executed", workers)
    with explained(work):
        _stage(root, chapters, work / "executed", work / "pages")
    builder = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    options = ["-W", "--keep-going", "--path-output", str(work / "sphinx")]
    done = subprocess.run([*builder, work / "pages", *options], capture_output=True, text=True)
    if done.returncode:
        # Sphinx would take the pages as read, and not warn of them again.
        shutil.rmtree(work / "sphinx", ignore_errors=True)
        (log := work / "sphinx.log").write_text(done.stdout + done.stderr, "utf-8")
        first = next(iter(done.stderr.strip().splitlines()), "an error")
        raise RunError(f"Sphinx reported {first} (see {log})")
    with explained(site):
        shutil.copytree(work / "sphinx" / "_build" / "html", site, dirs_exist_ok=True)
    return site
