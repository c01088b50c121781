"""Remake docs/gallery.md and its pictures from the examples: `python tests/make_gallery.py`."""

import shlex
import textwrap
from contextlib import chdir
from pathlib import Path

from misheard.gui.main import program

ROOT = Path(__file__).parents[1]
DPI = 144
NOISE = '--only "SNR −12 dB" --only "SNR 0 dB" --only "SNR +6 dB"'

INTRODUCTION = """# Gallery

Each figure was made from one of the examples by the command under it, and not retouched. They are
85 mm wide unless the command says otherwise, and shown at about one and a half times that size.
[Figures](figures.md) explains the options. `python tests/make_gallery.py` remakes this page.
"""

# The picture's name, its heading, its caption, and the arguments of `misheard figure`.
# fmt: off
FIGURES = (
    ("two-panels", "Two matrices in greyscale",
     "Huang's (1991) vowels. The panels share one scale, and correct cells are framed.",
     "heatmap huang-1991.misheard --palette greyscale"),
    ("heatmap", "A heatmap with percentages",
     "Miller and Nicely's (1955) consonants. Errors have a scale of their own.",
     'heatmap miller-nicely-1955.misheard --only "SNR −12 dB" --numbers percentages '
     "--width 90"),
    ("totals", "Totals, in a sans-serif",
     "Peterson and Barney's (1952) listeners.",
     'heatmap peterson-barney-1952.misheard --totals --font "Liberation Sans" --width 120 '
     "--no-panel-titles"),
    ("bubbles", "Bubbles",
     "The area of each disc is its share of the row. Miller and Nicely's consonants.",
     'bubbles miller-nicely-1955.misheard --only "SNR −12 dB" --only "SNR 0 dB" --width 170'),
    ("dispersion", "Error rate and d",
     "Van Son's (1994) five made-up matrices have one error rate, and very different d.",
     "dispersion van-son-1994.misheard --set observed=true --palette greyscale --width 170"),
    ("difference", "δ between every pair",
     "Miller and Nicely's tables at three signal-to-noise ratios.",
     f"difference miller-nicely-1955.misheard {NOISE}"),
    ("error-difference", "Where two matrices' errors differ",
     "Huang's vowels, in context and in isolation.",
     "error-difference huang-1991.misheard"),
    ("by-condition", "Listeners by condition",
     "Simulated listeners, not real data. Brackets join the conditions that differ.",
     "by-condition simulated-listeners.misheard --palette greyscale"),
    ("against-error-rate", "d against the error rate",
     "The same simulated listeners.",
     "against-error-rate simulated-listeners.misheard"),
    ("confusion-pattern", "A confusion pattern",
     "What Miller and Nicely's listeners heard for one consonant, as the noise fell.",
     f"confusion-pattern miller-nicely-1955.misheard {NOISE} --set stimulus=f"),
    ("features", "Feature transmission",
     "Miller and Nicely's five features.",
     f"features miller-nicely-1955.misheard {NOISE} --palette greyscale"),
    ("map", "A perceptual map",
     "Miller and Nicely's consonants at −12 dB.",
     'map miller-nicely-1955.misheard --only "SNR −12 dB"'),
    ("dendrogram", "A dendrogram",
     "The same matrix.",
     'dendrogram miller-nicely-1955.misheard --only "SNR −12 dB"'),
    ("cost", "Where the cost comes from",
     "Juang's digit recogniser, trained without and with the costs.",
     'cost juang-digits.misheard --only "Baseline (ML)" --only "MCE, with costs" --width 170'),
    ("regions", "Decision regions",
     "A classifier of Peterson and Barney's vowels. The costs that it was trained on are invented.",
     "regions peterson-barney-1952.misheard --width 120"),
)
# fmt: on


def main():
    folder = ROOT / "docs" / "gallery"
    folder.mkdir(exist_ok=True)
    sections = [INTRODUCTION]
    for name, heading, caption, arguments in FIGURES:
        output = ["--dpi", str(DPI), "-o", str(folder / f"{name}.png")]
        with chdir(ROOT / "resources" / "examples"):
            program(["figure", *shlex.split(arguments), *output], standalone_mode=False)
        sections.append(
            f"## {heading}\n\n{textwrap.fill(caption, 100)}\n\n![{heading}](gallery/{name}.png)\n\n"
            f"```text\nmisheard figure {arguments} -o {name}.pdf\n```\n"
        )
    (ROOT / "docs" / "gallery.md").write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
