"""Building a small book of a reader's own."""

import html
import re
import shutil

import nbformat
import pytest

from tests.processes import ROOT, refusal, succeed

NASTY = ["<script>alert(1)</script>", "$x^2$", "**bold** [a](b) `c`", "a|b", "{ref}`x`", "=1+1"]
CHAPTER = f"""
import pandas as pd
from signalbook.pages.outputs import literal, say, show_table
names = {NASTY!r}
show_table(pd.DataFrame({{"name": names}}), "names", f"First is {{literal(names[0])}}.")
say("In prose: " + literal(" ".join(names)))
open("runs.txt", "a").write("ran ");
"""


@pytest.fixture
def write(tmp_path):
    shutil.copytree(ROOT / "book/_static", tmp_path / "book/_static")
    shutil.copy(ROOT / "book/references.bib", tmp_path / "book")
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: index\n")

    def chapter(code, text="# Mine"):
        notebook = nbformat.read(ROOT / "book/index.ipynb", 4)
        notebook.cells = [nbformat.v4.new_markdown_cell(text), nbformat.v4.new_code_cell(code)]
        nbformat.write(notebook, tmp_path / "book/index.ipynb")

    return chapter


def test_text_stays_text_and_an_unchanged_chapter_does_not_run_again(write, tmp_path):
    write(CHAPTER)
    for _ in range(2):
        succeed("signalbook", "build", "--out", "site", cwd=tmp_path)
    page = (tmp_path / "site/index.html").read_text()
    cells = re.findall(r"<td><p>(.*?)</p></td>", page)
    assert "<" not in "".join(cells)
    assert list(map(html.unescape, cells)) == NASTY
    assert html.unescape(re.search("In prose: ([^<]*)</p>", page)[1]) == " ".join(NASTY)
    assert "<script>alert" not in page
    assert (tmp_path / "runs.txt").read_text() == "ran "


def test_a_changed_stylesheet_alone_reaches_the_site(write, tmp_path):
    write("pass")
    for style in ("p { color: red; }", "p { color: blue; }"):
        (tmp_path / "book/_static/book.css").write_text(style)
        succeed("signalbook", "build", cwd=tmp_path)
        assert (tmp_path / "_build/html/_static/book.css").read_text() == style


@pytest.mark.parametrize(
    ("code", "text", "message"),
    [
        ("1 / 0", "# Mine", "index.ipynb failed with ZeroDivisionError"),
        ("import warnings; warnings.warn('careful')", "# Mine", "index gave a warning"),
        ("pass", "# Mine\n\n[lost](nowhere)", "nowhere"),
    ],
)
def test_an_error_or_a_warning_fails_the_build(write, tmp_path, code, text, message):
    write(code, text)
    assert message in refusal("signalbook", "build", cwd=tmp_path)
