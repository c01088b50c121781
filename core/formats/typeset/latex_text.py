r"""Any text as LaTeX source that every engine sets.

Beyond ASCII, a letter is written both ways, as in `\ipa{ʃ}{\textesh{}}`: XeLaTeX and LuaLaTeX set
the first in an IPA font, and pdfLaTeX sets the second with the tipa package.
"""

import re
import unicodedata
from functools import lru_cache

from misheard.core.text import runs


def _commands(pairs: str, form: str) -> dict[str, str]:
    """From `ʃesh ʒyogh …`: each character with its command."""
    return {pair[0]: form.format(pair[1:]) for pair in pairs.split()}


# The same in every engine. Braces keep [ and * from being read as part of a preceding \\.
_SYMBOLS = {
    **{letter: f"\\{letter}" for letter in "#$%&{}"},
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    **_commands(
        "\\backslash ^asciicircum ~asciitilde <less >greater |bar \"quotedbl 'quotesingle "
        "`asciigrave –endash —emdash ‘quoteleft ’quoteright “quotedblleft ”quotedblright "
        "…ellipsis °degree ·periodcentered §section †dagger ‡daggerdbl •bullet µmu ½onehalf "
        "«quotedblleft »quotedblright „quotedblleft €euro £sterling ¡exclamdown ¿questiondown",
        "\\text{}{{}}",
    ),
    **_commands(
        "αalpha γgamma δdelta εvarepsilon ζzeta ηeta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho "
        "σsigma ςvarsigma τtau υupsilon φvarphi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
        "ΣSigma ΦPhi ΨPsi ΩOmega ±pm ×times ≤leq ≥geq ≠neq ≈approx →rightarrow ←leftarrow "
        "↔leftrightarrow ↓downarrow ↑uparrow ∅emptyset ∞infty √surd",
        "\\ensuremath{{\\{}}}",
    ),
    "_": r"\_\allowbreak{}",
    "\xa0": "~",
    "\n": " ",
    "−": r"\ensuremath{-}",
    "′": r"\ensuremath{'}",
}
_TIPA_LETTERS = {
    **_commands(
        "ɐturna ɑscripta ɒturnscripta ɓhtb ʙscb βbeta ɔopeno ɕctc ɗhtd ɖrtaild əschwa ǝschwa "
        "ɘreve ɚrhookschwa ɛepsilon ɜrevepsilon ɝrhookrevepsilon ɞcloserevepsilon ɟbardotlessj "
        "ʄhtbardotlessj ɡscriptg ɠhtg ɢscg ʛhtscg ɣgamma ɤramshorns ɦhth ɧhtheng ħcrh ɥturnh ʜsch "
        "ɨbari ɪsci ɩiota ʝctj ɫltilde ɬbeltl ɭrtaill ɮlyoghlig ʟscl ɯturnm ɰturnmrleg ɱltailm "
        "ɲltailn ɳrtailn ɴscn ɵbaro ɶscoelig ɸphi θtheta ɹturnr ɺturnlonglegr ɻturnrrtail ɽrtailr "
        "ɾfishhookr ʀscr ʁinvscr ʂrtails ʃesh ʈrtailt ʉbaru ʊupsilon ɷcloseomega ʋscriptv ʌturnv "
        "ʍturnw χchi ʎturny ʏscy ʐrtailz ʑctz ʒyogh ʔglotstop ʕrevglotstop ʡbarglotstop "
        "ʢbarrevglotstop ʘbullseye ǀpipe ǁdoublepipe ǂdoublebarpipe ʤdyoghlig ʧteshlig ʦtslig "
        "ʣdzlig ʨtctclig ʥdctzlig ɿlhtlongi ʅvibyi ˈprimstress ˌsecstress ːlengthmark "
        "ˑhalflength ˞rhoticity ʼquoteright ‖doublevertline ‿bottomtiebar ↗globrise ↘globfall "
        "ꜛupstep ꜜdownstep ˀraiseglotstop",
        "\\text{}{{}}",
    ),
    **_commands("æae ÆAE œoe ŒOE øo ØO ßss ðdh þth ŋng łl ŁL đdj ıi", "\\{}{{}}"),
    "ǃ": "!",
    "꞉": ":",
}
# In the order of their places in TeX's fonts.
_ACCENTS = _commands(
    "\u0300` \u0301' \u0302^ \u0303~ \u0308\" \u030bH \u030ar \u030cv \u0306u \u0304= \u0307.",
    "\\{}",
)
_TIPA_DIACRITICS = {
    **_commands("\u0327c \u0328k", "\\{}"),
    **_commands(
        "\u030fdoublegrave \u0318advancing \u0319retracting \u031csublhalfring \u031draising "
        "\u031elowering \u031fsubplus \u0320subbar \u0323subdot \u0324subumlaut \u0325subring "
        "\u0329syllabic \u032asubbridge \u032csubwedge \u032fsubarch \u0330subtilde \u0331subbar "
        "\u0334superimposetilde \u0339subrhalfring \u033ainvsubbridge \u033bsubsquare "
        "\u033cseagull \u033dovercross \u030dvbaraccent",
        "\\text{}",
    ),
}
_TONE_BARS = "˩˨˧˦˥"
_TIPA_TIES = {"\u0361": r"\texttoptiebar", "\u035c": r"\textbottomtiebar"}
_UNRELEASED = "\u031a"

# A tone contour, or a character with its diacritics and with any that is tied to it.
_CLUSTER = re.compile(r"(?s)[˥-˩]+|.(?:[\u0361\u035c].|[\u0300-\u036f])*")
# Pairs that TeX would join into one sign, such as -- into a dash.
_LIGATURE = re.compile(r"([-,])(?=\1)")


@lru_cache(maxsize=4096)
def latex_text(text: str) -> str:
    """Marked text as LaTeX."""
    return "".join(
        f"\\textsubscript{{{_run(run)}}}" if is_subscript else _run(run)
        for run, is_subscript in runs(text)
    )


def _run(text: str) -> str:
    return _LIGATURE.sub(r"\1\\kern0pt{}", "".join(map(_cluster, _CLUSTER.findall(text))))


def _cluster(cluster: str) -> str:
    if cluster.isascii() or cluster in _SYMBOLS:
        return _SYMBOLS.get(cluster, cluster)
    unicode = "".join(_SYMBOLS.get(char, char) if char.isascii() else char for char in cluster)
    if (tipa := _tipa(unicodedata.normalize("NFD", cluster))) is not None:
        return f"\\ipa{{{unicode}}}{{{tipa}}}"
    codes = " ".join(f"U+{ord(char):04X}" for char in cluster)
    return f"\\foreign{{{unicode}}}{{{ord(max(cluster))}}}{{{codes}}}"


def _tipa(cluster: str) -> str | None:
    """A decomposed cluster in tipa's commands, or None if tipa can't set it."""
    for tie, command in _TIPA_TIES.items():
        if tie in cluster[1:]:
            tied = [_tipa(half) for half in cluster.split(tie, 1)]
            return None if None in tied else f"{command}{{{tied[0]}{tied[1]}}}"
    if cluster and set(cluster) <= set(_TONE_BARS):
        pitches = "".join(str(_TONE_BARS.index(bar) + 1) for bar in cluster)
        return f"\\tone{{{pitches if pitches[1:] else 2 * pitches}}}"
    source, marks = _tipa_letter(cluster[:1]), cluster[1:]
    if source is None or not set(marks) <= {*_ACCENTS, *_TIPA_DIACRITICS, _UNRELEASED}:
        return None
    if marks and "ensuremath" in source:
        return None
    # TeX can put an accent only on a bare letter, so accents go first and tipa stacks the rest.
    for number, mark in enumerate(mark for mark in marks if mark in _ACCENTS):
        if number:
            source = f"\\tipaupperaccent[.2ex]{{{list(_ACCENTS).index(mark)}}}{{{source}}}"
        else:
            dotless = "\\" * (source in ("i", "j")) + source.removesuffix("{}")
            source = f"{_ACCENTS[mark]}{{{dotless}}}"
    for mark in filter(_TIPA_DIACRITICS.__contains__, marks):
        source = f"{_TIPA_DIACRITICS[mark]}{{{source}}}"
    return source + r"\textcorner{}" * (_UNRELEASED in marks)


def _tipa_letter(letter: str) -> str | None:
    if letter.isascii() or letter in _SYMBOLS:
        return _SYMBOLS.get(letter, letter)
    if letter in _TIPA_LETTERS:
        return _TIPA_LETTERS[letter]
    match unicodedata.decomposition(letter).split():
        case ["<super>" | "<sub>" as place, code] if base := _tipa_letter(chr(int(code, 16))):
            return f"\\text{place.strip('<>')}script{{{base}}}"
    return None
