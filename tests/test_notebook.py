from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "reenact.ipynb"


def test_the_notebook_runs_and_shows_a_video_by_each_signer(tmp_path):
    notebook = nbformat.read(NOTEBOOK, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert len({html for html in shown if '<video src="data:video/mp4' in html}) == 2
    assert len(list(tmp_path.glob("*.reenacted.mp4"))) == 2
    assert "image/png" in outputs[-1]["data"] and (tmp_path / "anonymised.pose").is_file()
