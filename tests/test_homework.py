from pathlib import Path

import nbformat
from nbclient import NotebookClient

BOX_ROUNDING = """
def my_rounding(z, shared, L=0.24):
    shift = shared.uniform(0, L, len(z))
    return shift + L * np.round((z - shift) / L)
"""


def test_the_homework_runs_unsolved_and_can_be_solved():
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "homework.ipynb", as_version=4)
    (result,) = (cell for cell in notebook.cells if "result" in cell.metadata.get("tags", ()))
    solved = nbformat.v4.new_code_cell(
        f"{BOX_ROUNDING}\n{result.source}\nassert theirs.error < 0.01"
    )
    notebook.cells.append(solved)
    NotebookClient(notebook, timeout=600).execute()

    def printed(cell):
        return "".join(each.text for each in cell.outputs if each.get("name") == "stdout")

    assert "Not yet" in printed(result)
    assert "You beat Alon–Klartag" in printed(solved)
