"""The wheel in $WHEEL_DIR, as a user meets it: installed by pip in a new environment, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

CHECKOUT = Path(__file__).parents[2]
(WHEEL,) = Path(os.environ["WHEEL_DIR"]).absolute().glob("cacheprobe-*.whl")


def new_environment(folder, *options):
    subprocess.run([sys.executable, "-m", "venv", *options, folder], check=True)
    return folder / "bin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    programs = new_environment(tmp_path_factory.mktemp("an environment"))
    subprocess.run([programs / "python", "-m", "pip", "install", "--no-index", WHEEL], check=True)
    return programs


@pytest.fixture
def run(installed, tmp_path):
    """Runs a command with only the environment on PATH: no toolkit, compiler or gnuplot."""
    environment = {"PATH": str(installed), "CUDA_VISIBLE_DEVICES": ""}
    return lambda *words: subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)


def test_its_compiler_and_libraries_give_the_published_tables(run):
    tables = list(CHECKOUT.glob("data/*/table.csv"))
    assert tables
    for table in tables:
        assert run("cacheprobe", "table", table.parent.name, "--format", "csv").stdout == table.read_text()


def test_with_no_gnuplot_it_writes_a_report_and_says_how_to_get_the_plots(run, tmp_path):
    report = run("cacheprobe", "report", "h100", "--out", "out")
    assert report.returncode == 0
    assert sum("gnuplot" in line for line in report.stderr.splitlines()) == 1
    assert "<svg" in (tmp_path / "out/report.html").read_text()
    assert (tmp_path / "out/answers.md").is_file()


def test_probe_gets_as_far_as_the_driver(run):
    probe = run("cacheprobe", "probe")
    assert probe.returncode == 3
    assert "built without" not in probe.stderr


def test_it_has_the_header_and_a_cmake_package(installed, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.18)
        project(user NONE)
        find_package(cacheprobe REQUIRED)
        get_target_property(folder cacheprobe::placement INTERFACE_INCLUDE_DIRECTORIES)
        file(COPY "${folder}/cacheprobe/placement.cuh" DESTINATION .)
        cacheprobe_get(line l1.line --run h100)
        file(WRITE line "${line}")""")
    environment = {"PATH": f"{installed}:{os.environ['PATH']}"}
    subprocess.run(["cmake", "-S", tmp_path, "-B", tmp_path / "built"], env=environment, check=True)
    assert (tmp_path / "line").read_text() == "128"
    assert (tmp_path / "built/placement.cuh").is_file()


def test_the_package_needs_no_other_and_finds_its_program_off_the_path(run):
    script = "import os, cacheprobe; os.environ['PATH'] = ''; print(cacheprobe.load('h100').table['l1.line'].value)"
    assert run("python", "-c", script).stdout == "128\n"


def test_the_notebook_goes_from_the_wheel_to_a_run_to_contribute(tmp_path, monkeypatch):
    python = new_environment(tmp_path / "environment", "--system-site-packages") / "python"
    kernel = tmp_path / "jupyter/kernels/new"
    kernel.mkdir(parents=True)
    command = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": command, "display_name": "new", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.delenv("CACHEPROBE", raising=False)
    monkeypatch.chdir(tmp_path)
    shutil.copy(WHEEL, tmp_path)

    notebook = nbformat.read(CHECKOUT / "examples/measure_your_gpu.ipynb", as_version=4)
    (settings,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    settings.source = "RECORDED = 'h100'"
    NotebookClient(notebook, kernel_name="new").execute()

    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("<table>" in data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)
    name = "data/nvidia-h100-80gb-hbm3/run.json"
    assert json.loads(zipfile.ZipFile("contribution.zip").read(name)) == json.loads((CHECKOUT / name).read_text())
