"""The studies that come with the program."""

from dataclasses import dataclass
from importlib.resources import files

from misheard.core.formats import study_file
from misheard.core.study import Study


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    summary: str
    citation: str

    def load(self) -> Study:
        file = files("misheard.resources") / "examples" / f"{self.id}{study_file.SUFFIX}"
        return study_file.decode(file.read_bytes())


EXAMPLES = {
    example.id: example
    for example in (
        Example(
            "huang-1991",
            "Huang",
            "Five English vowels, in isolation and in context",
            "Huang (1991), MIT thesis, as printed in van Son (1994), Table 2",
        ),
        Example(
            "kuwabara-1985",
            "Kuwabara",
            "Five Japanese vowels, in isolation and in context",
            "Kuwabara (1985), JASA 77, 686–694, as printed in van Son (1994), Table 1",
        ),
        Example(
            "miller-nicely-1955",
            "Miller and Nicely",
            "Sixteen consonants in noise and low-pass filtered",
            "Miller and Nicely (1955), JASA 27, 338–352",
        ),
        Example(
            "peterson-barney-1952",
            "Peterson and Barney",
            "Ten English vowels, with formants to train on",
            "Peterson and Barney (1952), JASA 24, 175–184",
        ),
        Example(
            "van-son-1994",
            "van Son",
            "What d and δ measure: five made-up matrices, one error rate",
            "van Son (1994), IFA Proceedings 18, 41–63, Figures 1–4",
        ),
        Example(
            "juang-digits",
            "Juang",
            "A digit recogniser, trained with and without costs",
            "Juang, Not All Errors Are Created Equal (slides)",
        ),
        Example(
            "simulated-listeners",
            "Simulated listeners",
            "A whole study, for trying pools and tests",
            "Simulated, not real data",
        ),
    )
}
