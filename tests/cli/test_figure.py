"""`misheard figure`, with its files read back by other programs."""

import os
import re
import shutil
import struct
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from misheard.core import ConfusionMatrix, Study
from misheard.core.examples import EXAMPLES
from misheard.core.figure import JOURNAL_WIDTHS, ChartSpec, Export, Figure, FigureStyle
from misheard.core.formats.study_file import save
from support import HOSTILE_LABELS, PUBLISHED, run

HUANG = [PUBLISHED / f"huang-1991-{name}.csv" for name in ("isolated", "in-context")]
SVG = "{http://www.w3.org/2000/svg}"


def tool(name, *arguments):
    if shutil.which(name) is None:
        pytest.skip(f"{name} is not installed")
    return subprocess.run(
        [name, *arguments], capture_output=True, check=True, encoding="utf-8"
    ).stdout


def figure(path, *arguments):
    result = run("figure", *arguments, "-o", path)
    assert result.exit_code == 0, result.output
    return path


def saved(tmp_path, study):
    save(study, tmp_path / "study.misheard")
    return tmp_path / "study.misheard"


@pytest.fixture
def hostile(tmp_path):
    counts = 1 + 9 * np.eye(len(HOSTILE_LABELS))
    matrix = ConfusionMatrix(counts, HOSTILE_LABELS, HOSTILE_LABELS, name="first <i>&amp;")
    return saved(tmp_path, Study().add(matrix))


@pytest.mark.parametrize("width", [*JOURNAL_WIDTHS, 123.4])
def test_a_pdf_is_within_a_fifth_of_a_millimetre_of_its_size(tmp_path, width):
    pdf = figure(tmp_path / "f.pdf", "heatmap", *HUANG, "--width", width, "--height", 70)
    info = tool("pdfinfo", pdf)
    size = re.search(r"Page size: +([\d.]+) x ([\d.]+)", info).groups()
    assert [float(side) * 25.4 / 72 for side in size] == pytest.approx([width, 70], abs=0.2)
    assert re.search(r"Pages: +1\n", info)


@pytest.mark.parametrize("palette", ["colour", "greyscale"])
@pytest.mark.parametrize(
    "kind", ["heatmap", "bubbles", "dispersion", "error-difference", "planning"]
)
def test_a_pdf_is_all_vector_with_its_fonts_embedded(tmp_path, kind, palette):
    pdf = figure(tmp_path / "f.pdf", kind, *HUANG, "--palette", palette)
    assert tool("pdfimages", "-list", pdf).splitlines()[2:] == []
    fonts = [line.split() for line in tool("pdffonts", pdf).splitlines()[2:]]
    assert any(font[0].startswith("CharisSIL") for font in fonts)
    assert {font[-5] for font in fonts} == {"yes"}


@pytest.mark.parametrize("font", ["Charis SIL", "Gentium Plus"])
def test_labels_come_out_of_a_pdf_intact(tmp_path, hostile, font):
    pdf = figure(tmp_path / "f.pdf", "heatmap", hostile, "--width", 170, "--font", font)
    text = tool("pdftotext", "-enc", "UTF-8", "-raw", pdf, "-")
    assert set(HOSTILE_LABELS) <= set(text.split())
    assert "first <i>&amp;" in text


def test_the_sans_serif_keeps_every_character_though_poppler_sets_diacritics_apart(
    tmp_path, hostile
):
    options = ("--width", 170, "--font", "Liberation Sans")
    pdf = figure(tmp_path / "f.pdf", "heatmap", hostile, *options)
    text = tool("pdftotext", "-enc", "UTF-8", "-raw", pdf, "-")
    assert "".join(HOSTILE_LABELS) in "".join(text.split())


def test_other_scripts_fall_back_to_a_system_font(tmp_path):
    if not tool("fc-list", ":lang=zh") or not tool("fc-list", ":lang=ar"):
        pytest.skip("no fonts for Chinese and Arabic")
    labels = ["妈", "ب"]
    study = saved(tmp_path, Study().add(ConfusionMatrix([[3, 1], [2, 4]], labels, labels)))
    pdf = figure(tmp_path / "f.pdf", "heatmap", study)
    assert set(labels) <= set(tool("pdftotext", "-enc", "UTF-8", pdf, "-"))


def grey_levels(image):
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)
    return rows[:, : grey.width()].astype(float)


@pytest.mark.parametrize("kind", ["heatmap", "dispersion"])
def test_poppler_draws_the_pdf_as_we_draw_the_png(tmp_path, kind):
    size = ("--width", 127, "--height", 76.2, "--dpi", 200, "--y-min", 1)
    png, pdf = (figure(tmp_path / f"f.{end}", kind, *HUANG, *size) for end in ("png", "pdf"))
    tool("pdftoppm", "-r", "200", "-png", "-singlefile", pdf, tmp_path / "poppler")
    ours, theirs = (grey_levels(QImage(str(path))) for path in (png, tmp_path / "poppler.png"))
    assert ours.shape == theirs.shape == (600, 1000)
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.95


def test_a_greyscale_pdf_has_no_colour(tmp_path):
    pdf = figure(tmp_path / "f.pdf", "dispersion", *HUANG, "--palette", "greyscale")
    tool("pdftoppm", "-r", "50", "-png", "-singlefile", pdf, tmp_path / "poppler")
    assert QImage(str(tmp_path / "poppler.png")).allGray()


def test_an_svg_is_outlined_unless_live_text_is_asked_for(tmp_path, hostile):
    outlined = ElementTree.parse(figure(tmp_path / "a.svg", "heatmap", hostile)).getroot()
    assert float(outlined.get("width").removesuffix("mm")) == pytest.approx(85, abs=0.01)
    assert {f"{SVG}text", f"{SVG}image"}.isdisjoint(element.tag for element in outlined.iter())
    live = ElementTree.parse(figure(tmp_path / "b.svg", "heatmap", hostile, "--live-text"))
    assert {*HOSTILE_LABELS, "first <i>&amp;"} <= {text.text for text in live.iter(f"{SVG}text")}


def test_a_png_records_its_resolution(tmp_path):
    content = figure(tmp_path / "f.png", "heatmap", *HUANG, "--dpi", 254).read_bytes()
    assert struct.unpack_from(">I", content, 16) == (850,)
    # Pixels to the metre, across and down.
    assert struct.unpack_from(">IIB", content, content.index(b"pHYs") + 4) == (10_000, 10_000, 1)


def test_a_tiff_records_its_resolution(tmp_path):
    tiff = figure(tmp_path / "f.TIFF", "heatmap", *HUANG, "--width", 127, "--dpi", 300)
    said = tool("identify", "-units", "PixelsPerInch", "-format", "%m %w %x", tiff)
    assert said.split()[:3] == ["TIFF", "1500", "300"]


def test_style_options_and_the_kinds_own_reach_the_figure(tmp_path):
    options = ("--title", "Vowels", "--set", "observed=true", "--no-letters", "--live-text")
    svg = figure(tmp_path / "f.svg", "dispersion", *HUANG, *options).read_text(encoding="utf-8")
    assert ">Vowels<" in svg
    assert "(a)" not in svg
    assert "corrected" not in svg


def test_what_does_not_fit_is_noted(tmp_path):
    table = PUBLISHED / "miller-nicely-1955-snr-0.csv"
    result = run("figure", "heatmap", table, "-o", tmp_path / "f.pdf", "--width", 60)
    assert re.search(
        r"Note: The numbers in the cells are left out\. They need \d+ mm", result.stderr
    )


def test_saved_figures_go_into_a_folder_each_in_its_own_format(tmp_path):
    heatmaps = Figure("a/b", (ChartSpec("heatmap"),), FigureStyle(127), Export(".png", 100))
    others = (replace(heatmaps, name="A:B"), Figure("δ", (ChartSpec("difference"),)))
    study = saved(tmp_path, EXAMPLES["huang-1991"].load().add(heatmaps, *others))
    folder = figure(tmp_path / "out", "saved", study)
    assert {path.name for path in folder.iterdir()} == {"a-b.png", "A-B (2).png", "δ.pdf"}
    assert QImage(str(folder / "a-b.png")).width() == 500
    wider = figure(tmp_path / "one.png", "saved", study, "--only", "a/b", "--width", 254)
    assert QImage(str(wider)).width() == 1000


def test_a_saved_figure_that_cannot_be_drawn_does_not_stop_the_others(tmp_path):
    figures = (
        Figure("lost", (ChartSpec("heatmap", ("gone",)),)),
        Figure("fine", (ChartSpec("heatmap"),)),
    )
    study = saved(tmp_path, EXAMPLES["huang-1991"].load().add(*figures))
    result = run("figure", "saved", study, "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "“lost” was not exported. The study has no matrix called “gone”" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["fine.pdf"]


@pytest.mark.parametrize(
    ("kind", "name", "options", "message"),
    [
        ("pie", "f.pdf", (), "There is no chart called “pie”"),
        ("heatmap", "f.jpg", (), "Use .pdf, .svg, .png or .tif"),
        ("heatmap", "f.pdf", ("--width", 0), "width must be from 30 to 1000 mm"),
        ("heatmap", "f.pdf", ("--width", "nan"), "width must be from"),
        ("heatmap", "f.pdf", ("--width", "inf"), "width must be from"),
        ("heatmap", "f.pdf", ("--width", 30, "--font-size", 30), "no room for 2 panels"),
        ("heatmap", "f.png", ("--dpi", 10), "resolution must be from"),
        ("heatmap", "f.png", ("--width", 900, "--height", 900, "--dpi", 2400), "Lower the"),
        ("heatmap", "f.pdf", ("--set", "x=1"), "takes no --set option"),
        ("heatmap", "f.pdf", ("--only", "nobody"), "no matrix called “nobody”"),
        ("heatmap", "nowhere/f.pdf", (), "its folder does not exist"),
        ("saved", "f.pdf", (), "keeps no figures"),
    ],
)
def test_bad_requests_get_one_message_and_no_file(tmp_path, kind, name, options, message):
    result = run("figure", kind, *HUANG, "-o", tmp_path / name, *options)
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert message in result.stderr


def test_it_needs_neither_a_display_nor_pyqtgraph(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    script = "import sys; sys.modules['pyqtgraph'] = None; import misheard.gui.main as m; m.main()"
    command = [sys.executable, "-c", script, "figure", "heatmap", *HUANG, "-o", tmp_path / "f.pdf"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
