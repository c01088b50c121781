"""The symbols of the IPA palette, and how each can be typed."""

import unicodedata

from misheard.core.phonetics.notation import XSAMPA
from misheard.core.phonetics.trigraphs import TRIGRAPHS

# Each row runs from front to back, as on the IPA chart. A dotted circle carries a diacritic.
_ROWS = {
    "Plosives": "p b t d ʈ ɖ c ɟ k ɡ q ɢ ʡ ʔ",
    "Nasals, trills, taps": "m ɱ n ɳ ɲ ŋ ɴ ʙ r ʀ ⱱ ɾ ɽ ɺ",
    "Fricatives": "ɸ β f v θ ð s z ʃ ʒ ʂ ʐ ɕ ʑ",
    "More fricatives": "ç ʝ x ɣ χ ʁ ħ ʕ h ɦ ɬ ɮ ʍ ɧ",
    "Approximants": "ʋ ɹ ɻ j ɥ ɰ w l ɫ ɭ ʎ ʟ ʜ ʢ",
    "Non-pulmonic": "ɓ ɗ ʄ ɠ ʛ ʘ ǀ ǃ ǂ ǁ ʼ",
    "Close vowels": "i y ɪ ʏ ɨ ʉ ʊ ɯ u",
    "Mid vowels": "e ø ɛ œ ɘ ɵ ə ɚ ɜ ɝ ɞ ɤ o ʌ ɔ",
    "Open vowels": "æ a ɶ ɐ ɑ ɒ",
    "Length, stress, tone": "ː ˑ ◌̆ ˈ ˌ ◌́ ◌̄ ◌̀ ◌̌ ◌̂ ˥ ˦ ˧ ˨ ˩",
    "Release, colouring": "ʰ ʱ ʷ ʲ ˠ ˤ ⁿ ˡ ˞ ◌̚ ◌̃ ◌͡ ◌̈ ◌̽ ◌̴",
    "Diacritics": "◌̥ ◌̬ ◌̤ ◌̰ ◌̩ ◌̯ ◌̪ ◌̺ ◌̻ ◌̟ ◌̠ ◌̝ ◌̞ ◌̘ ◌̙",
}
PALETTE = {title: row.replace("◌", "").split() for title, row in _ROWS.items()}


def displayed(symbol: str) -> str:
    """A diacritic on a dotted circle; any other symbol as it is."""
    return f"◌{symbol}" if unicodedata.combining(symbol) else symbol


def ways_to_type(symbol: str) -> dict[str, str]:
    """The symbol's code in each notation that has one.

    >>> ways_to_type("ʃ")
    {'X-SAMPA': 'S', 'Praat': '\\\\sh'}
    """
    if symbol.isascii():
        return {}
    codes = {
        "X-SAMPA": [code for code, ipa in XSAMPA.items() if ipa == symbol],
        "Praat": [f"\\{code}" for code, ipa in TRIGRAPHS.items() if ipa == symbol],
    }
    return {notation: " or ".join(found) for notation, found in codes.items() if found}
