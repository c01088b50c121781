"""Transcripts: plain text, sclite's trn and sgml, Kaldi's text, and HTK's master label files."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from misheard.core.errors import MisheardError
from misheard.core.formats.cells import about, file_content, text_opener
from misheard.core.recognition.transcripts import GAP, Transcript
from misheard.core.text import clean_text

_TRN = re.compile(r".*\([^()\s]+\)")
_ALTERNATIVES = re.compile(r"(?:^| )\{ [^{}]* / [^{}]* \}")
_KALDI_ID = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z_-])[\w.-]{2,}", re.ASCII)
_SGML_PATH = re.compile(r'<PATH id="\(?(.*?)\)?"[^>]*>(.*?)</PATH>', re.DOTALL)
# Words may hold colons, commas and quotes, and may be followed by times and confidences.
_SGML_WORD = re.compile(r'([CSDI]),(?:"(.*?)")?,(?:"(.*?)")?(?:,[^:"]*)?(?::(?=[CSDI],)|$)')
_OCTAL_BYTES = re.compile(r"(?:\\[0-3][0-7]{2})+")


def read_transcript(path: str | os.PathLike[str]) -> Transcript:
    """One side. The format is told by the content."""
    first, *others = read_sides(path)
    if others:
        raise MisheardError(f"“{Path(path).name}” is an alignment of both sides. Give it alone.")
    return first


def read_sides(path: str | os.PathLike[str]) -> tuple[Transcript, ...]:
    """One transcript or, from sclite's alignment, the reference and the hypothesis."""
    file = Path(path)
    with about(file.name):
        text = text_opener(file_content(file))().read()
        if GAP in text:
            raise MisheardError("It is not plain text. Save the transcript as a text file.")
        return tuple(replace(side, name=file.name) for side in sides_in(text))


def sides_in(text: str) -> tuple[Transcript, ...]:
    if text.lstrip().startswith("<SYSTEM"):
        return _sgml(text)
    lines = [clean_text(line) for line in text.removesuffix("\n").split("\n")]
    filled = [line for line in lines if line and not line.startswith(";;")]
    if filled[:1] == ["#!MLF!#"]:
        return (_mlf(filled),)
    if filled[:1] and filled[0].startswith('File type = "oo'):
        raise MisheardError("It is a Praat object. Save the labels as text, an utterance a line.")
    return (_trn(filled) or _kaldi(filled) or Transcript(tuple(lines)),)


def as_text(transcript: Transcript, most: int) -> str:
    """The first utterances as plain text or, if they have ids, as trn."""
    lines = [" ".join(words.replace(GAP, "").split()) for words in transcript.utterances[:most]]
    if transcript.ids:
        lines = [f"{line} ({id})".lstrip() for line, id in zip(lines, transcript.ids, strict=False)]
    return "\n".join(lines)


def _trn(lines: Sequence[str]) -> Transcript | None:
    if sum(bool(_TRN.fullmatch(line)) for line in lines) <= len(lines) / 2:
        return None
    if odd := next((line for line in lines if not line.endswith(")")), ""):
        raise MisheardError(f"The line “{odd[:60]}” lacks the (id) that the others end in.")
    if choice := next((found for line in lines if (found := _ALTERNATIVES.search(line))), None):
        raise MisheardError(
            f"It offers alternatives ({choice[0].strip()}), which can't be scored here. "
            "Choose one, or score it with sclite and open the sgml alignment."
        )
    parts = [line.removesuffix(")").rpartition("(") for line in lines]
    return _with_ids([(id, words.strip()) for words, _, id in parts])


def _kaldi(lines: Sequence[str]) -> Transcript | None:
    """Each line starts with an id, which has a digit as few words do (tone numbers apart)."""
    parts = [line.partition(" ") for line in lines]
    if not parts or (len(parts) == 1 and "_" not in parts[0][0]):
        return None
    if not all(_KALDI_ID.fullmatch(id) for id, _, _ in parts):
        return None
    ids, words = {id for id, _, _ in parts}, " ".join(rest for _, _, rest in parts).split()
    alike = sum(bool(_KALDI_ID.fullmatch(word)) for word in words)
    if len(ids) < len(parts) or not ids.isdisjoint(words) or alike >= len(words) / 4:
        return None
    transcript = _with_ids([(id, rest) for id, _, rest in parts])
    return replace(transcript, notes=("The first word of each line is taken as its id.",))


def _mlf(lines: Sequence[str]) -> Transcript:
    utterances: list[tuple[str, str]] = []
    id, words, is_alternative = "", list[str](), False
    for line in lines:
        if not id:
            if line == "#!MLF!#":
                continue
            if not re.fullmatch(r'"[^"]+"|\S+\.\w+', line):
                raise MisheardError(f"“{line[:60]}” stands where a label file's name should.")
            id = re.sub(r"\.\w+$", "", line.strip('"')).replace("\\", "/").removeprefix("*/")
            words, is_alternative = [], False
        elif line == ".":
            utterances.append((id, " ".join(words)))
            id = ""
        elif line == "///":
            is_alternative = True
        elif not is_alternative:
            words.append(_htk_label(line.split()))
    if id:
        raise MisheardError(f"It ends in the middle of {id}, with no full stop after the labels.")
    return _with_ids(utterances)


def _htk_label(fields: list[str]) -> str:
    """From `[start [end]] label [score]`. HTK writes what is not ASCII as octal bytes."""
    if len(fields) > 1 and fields[0].isdecimal():
        del fields[: 2 if len(fields) > 2 and fields[1].isdecimal() else 1]
    label = fields[0]
    if len(label) > 2 and label[0] == label[-1] and label[0] in "\"'":
        label = label[1:-1]
    if "\\" not in label:
        return label

    def decoded(match: re.Match[str]) -> str:
        content = bytes(int(code, 8) for code in match[0].split("\\")[1:])
        return content.decode(errors="backslashreplace")

    return clean_text(re.sub(r"""\\(['"\\])""", r"\1", _OCTAL_BYTES.sub(decoded, label)))


def _sgml(text: str) -> tuple[Transcript, ...]:
    paths = _SGML_PATH.findall(text)
    if text.count("<SYSTEM") > 1 or "</SYSTEM>" not in text:
        raise MisheardError("It must hold the complete alignment of one recogniser.")
    sides: tuple[list[tuple[str, str]], ...] = ([], [])
    for id, body in paths:
        line = clean_text(body)
        if _SGML_WORD.sub("", line):
            raise MisheardError(f"The alignment of {id} is not as sclite writes it.")
        # sclite may be told to count a fragment or an optional word as correct.
        pairs = [
            (said or heard,) * 2 if verdict == "C" else (said or GAP, heard or GAP)
            for verdict, said, heard in _SGML_WORD.findall(line)
        ]
        for place, side in enumerate(sides):
            side.append((clean_text(id), " ".join(pair[place] for pair in pairs)))
    return tuple(replace(_with_ids(side), aligned=True) for side in sides)


def _with_ids(utterances: Sequence[tuple[str, str]]) -> Transcript:
    ids = tuple(id for id, _ in utterances)
    return Transcript(tuple(words for _, words in utterances), ids)
