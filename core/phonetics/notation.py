"""ASCII notations turned into IPA. Whatever a notation doesn't define is left as it is."""

import re
import unicodedata
from collections.abc import Callable

from misheard.core.labels import DELETION, INSERTION
from misheard.core.phonetics.trigraphs import TRIGRAPHS


def _pairs(table: str) -> dict[str, str]:
    """Codes and symbols in turn. A dotted circle stands in for the letter under a diacritic."""
    words = table.replace("◌", "").split()
    return dict(zip(words[::2], words[1::2], strict=True))


# Wells (1995), Computer-coding the IPA: a proposed extension of SAMPA. Lower-case letters other
# than g stand for themselves.
XSAMPA = _pairs(r"""
    g ɡ   A ɑ   B β   C ç   D ð   E ɛ   F ɱ   G ɣ   H ɥ   I ɪ   J ɲ   K ɬ   L ʎ   M ɯ   N ŋ
    O ɔ   P ʋ   Q ɒ   R ʁ   S ʃ   T θ   U ʊ   V ʌ   W ʍ   X χ   Y ʏ   Z ʒ
    @ ə   { æ   } ʉ   1 ɨ   2 ø   3 ɜ   4 ɾ   5 ɫ   6 ɐ   7 ɤ   8 ɵ   9 œ   & ɶ   ? ʔ
    h\ ɦ   j\ ʝ   l\ ɺ   p\ ɸ   r\ ɹ   s\ ɕ   v\ ʋ   x\ ɧ   z\ ʑ   B\ ʙ   G\ ɢ   H\ ʜ   I\ ᵻ
    J\ ɟ   K\ ɮ   L\ ʟ   M\ ɰ   N\ ɴ   O\ ʘ   R\ ʀ   U\ ᵿ   X\ ħ   @\ ɘ   3\ ɞ   ?\ ʕ   <\ ʢ
    >\ ʡ   !\ ǃ   |\ ǀ   |\|\ ǁ   =\ ǂ   -\ ‿   || ‖
    d` ɖ   l` ɭ   n` ɳ   r` ɽ   r\` ɻ   s` ʂ   t` ʈ   z` ʐ   @` ɚ   3` ɝ   ` ˞
    b_< ɓ   d_< ɗ   g_< ɠ   G\_< ʛ   J\_< ʄ
    " ˈ   % ˌ   ' ʲ   : ː   :\ ˑ   ^ ꜛ   ! ꜜ   <R> ↗   <F> ↘   = ◌̩   ~ ◌̃   _ ◌͡
    _h ʰ   _j ʲ   _w ʷ   _G ˠ   _?\ ˤ   _n ⁿ   _l ˡ   _> ʼ
    _" ◌̈   _+ ◌̟   _- ◌̠   _0 ◌̥   _= ◌̩   _^ ◌̯   _} ◌̚   _~ ◌̃   _A ◌̘   _a ◌̺   _c ◌̜   _d ◌̪
    _e ◌̴   _k ◌̰   _m ◌̻   _N ◌̼   _O ◌̹   _o ◌̞   _q ◌̙   _r ◌̝   _t ◌̤   _v ◌̬   _X ◌̆   _x ◌̽
    _T ◌̋   _H ◌́   _M ◌̄   _L ◌̀   _B ◌̏   _R ◌̌   _/ ◌̌   _F ◌̂   _\ ◌̂
    _H_T ◌᷄   _B_L ◌᷅   _R_F ◌᷈
""")

# The CMU dictionary's set, then TIMIT's additions. Silences (sil, pau, h#) have no IPA symbol.
ARPABET = _pairs("""
    AA ɑ   AE æ   AH ʌ   AO ɔ   AW aʊ   AY aɪ   EH ɛ   ER ɝ   EY eɪ   IH ɪ   IY i   OW oʊ   OY ɔɪ
    UH ʊ   UW u   B b   CH tʃ   D d   DH ð   F f   G ɡ   HH h   JH dʒ   K k   L l   M m   N n
    NG ŋ   P p   R ɹ   S s   SH ʃ   T t   TH θ   V v   W w   Y j   Z z   ZH ʒ   AH0 ə   ER0 ɚ
    AX ə   AXR ɚ   AX-H ə̥   IX ɨ   UX ʉ   DX ɾ   NX ɾ̃   EL l̩   EM m̩   EN n̩   ENG ŋ̍   HV ɦ
    H h   Q ʔ   WH ʍ   BCL b̚   DCL d̚   GCL ɡ̚   PCL p̚   TCL t̚   KCL k̚
""")
_STRESS = {"0": "", "1": "ˈ", "2": "ˌ"}

_TRIGRAPH = re.compile(r"\\([^\\]{2})")
_GAP = rf"(?<!\S)(?:{INSERTION}|{DELETION})(?![^\s,;])"
_XSAMPA_CODE = re.compile("|".join([_GAP, *map(re.escape, sorted(XSAMPA, key=len, reverse=True))]))


def from_trigraphs(text: str) -> str:
    r"""Praat's backslash trigraphs as the characters that they stand for.

    >>> from_trigraphs(r"t\sha\:f")
    'tʃaː'
    """
    if "\\" not in text:
        return text
    converted = _TRIGRAPH.sub(lambda code: TRIGRAPHS.get(code[1], code[0]), text)
    return unicodedata.normalize("NFC", converted)


def from_xsampa(text: str) -> str:
    """X-SAMPA, which includes SAMPA, as IPA. The labels `Ins` and `Del` stay.

    >>> from_xsampa("t_hE~:")
    'tʰɛ̃ː'
    """
    converted = _XSAMPA_CODE.sub(lambda code: XSAMPA.get(code[0], code[0]), text)
    return unicodedata.normalize("NFC", converted)


def from_arpabet(text: str) -> str:
    """ARPAbet phones in either case, with spaces between them, as IPA.

    >>> from_arpabet("SH IY1"), from_arpabet("sil")
    ('ʃˈi', 'sil')
    """
    phones = [_arpabet_phone(code) for code in text.upper().split()]
    return "".join(phones) if all(phones) else text


def _arpabet_phone(code: str) -> str:
    if code[-1] in _STRESS and code[:-1] in ARPABET and code not in ARPABET:
        return _STRESS[code[-1]] + ARPABET[code[:-1]]
    return ARPABET.get(code, "")


NOTATIONS: dict[str, Callable[[str], str]] = {
    "X-SAMPA": from_xsampa,
    "ARPAbet": from_arpabet,
    "Praat trigraphs": from_trigraphs,
}
