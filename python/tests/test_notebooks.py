"""Jupyter: pictures, tables, progress and the stop button."""

import base64
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient

import lifeleap as life

NOTEBOOK = Path(__file__).parents[2] / "examples/collisions.ipynb"
MARKUP = "<script>alert(1)</script> & $x$"


@pytest.mark.parametrize(
    ("name", "generation", "kind"),
    [
        ("glider", 0, "gif"),
        ("pulsar", 0, "gif"),
        ("block", 0, "png"),
        ("r-pentomino", 0, "png"),
        ("gosper-gun", 10**100, "png"),
    ],
)
def test_a_pattern_is_a_picture_that_moves_if_it_is_small_and_periodic(name, generation, kind):
    bundle = life.load(name).at(generation)._repr_mimebundle_()
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert f'src="data:image/{kind};base64,' in bundle["text/html"]


def test_names_and_comments_stay_text():
    pattern = life.load("o!").with_description(MARKUP, comments=[MARKUP])
    for markup in (pattern._repr_mimebundle_()["text/html"], pattern.info()._repr_html_()):
        assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; $x$" in markup
        assert "<script" not in markup


def test_a_long_table_says_what_it_leaves_out():
    table = life.patterns()
    assert f"and {len(table) - 40} more" in table._repr_html_()


def test_the_example_notebook_runs_in_a_real_kernel(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(output.get("text") == "71 collisions\n" for output in outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output for output in outputs if output.get("name") == "stderr"]


def test_long_work_shows_progress_until_the_stop_button_is_pressed():
    with run_kernel() as client:
        shown = []

        def press_stop_at_progress(message):
            if message["msg_type"] == "display_data":
                shown.append(message["content"]["data"]["text/html"])
                client.parent.interrupt_kernel()

        code = "import lifeleap; lifeleap.search(seed='a', range=range(10**12))"
        reply = client.execute_interactive(code, output_hook=press_stop_at_progress, timeout=120)
        assert reply["content"]["ename"] == "KeyboardInterrupt"
        assert len(shown) == 1 and shown[0].startswith("<progress")
