"""The sentences of the methods. Each says only what its arguments show was done."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from misheard.core import __version__
from misheard.core.analysis.choices import Analysis
from misheard.core.cost_matrix import CostMatrix
from misheard.core.feature_set import FeatureSet
from misheard.core.inference.chance import DEALS, Chances
from misheard.core.inference.contrasts import Contrast
from misheard.core.inference.correlation import Correlation
from misheard.core.inference.estimates import DISPERSIONS, DRAWS, ESTIMATED, Estimates
from misheard.core.inference.findings import Finding
from misheard.core.inference.matching import THINNINGS
from misheard.core.matrix import ConfusionMatrix, correct_by_label
from misheard.core.measures.measuring import measure
from misheard.core.measures.registry import MEASURES
from misheard.core.pools import factors_of
from misheard.core.recognition.measurements import FOLDS
from misheard.core.recognition.tokens import Training
from misheard.core.recognition.transcripts import Scoring
from misheard.core.report.model import Section
from misheard.core.results import ResultTable
from misheard.core.similarities.methods import Method
from misheard.core.study import Item, Study
from misheard.core.text import counted, listing, marked

# By the words that cite them.
_REFERENCES = {
    "(Holm, 1979)": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6, 65–70.",
    "(Juang, n.d.)": "Juang, B. H. (n.d.). Not all errors are created equal: Error discrimination "
    "may be good and necessary [Slides]. Georgia Institute of Technology.",
    "(Luce, 1963)": "Luce, R. D. (1963). Detection and recognition. In Luce, Bush and Galanter "
    "(Eds.), Handbook of Mathematical Psychology, volume 1. Wiley.",
    "(Miller and Nicely, 1955)": "Miller, G. A., and Nicely, P. E. (1955). An analysis of "
    "perceptual confusions among some English consonants. Journal of the Acoustical Society of "
    "America, 27, 338–352.",
    "(Shepard, 1972)": "Shepard, R. N. (1972). Psychological representation of speech sounds. In "
    "David and Denes (Eds.), Human Communication: A Unified View. McGraw-Hill.",
    "(van Son, 1994)": "van Son, R. J. J. H. (1994). A method to quantify the error distribution "
    "in confusion matrices. Proceedings of the Institute of Phonetic Sciences, University of "
    "Amsterdam, 18, 41–63.",
    "(Wang and Bilger, 1973)": "Wang, M. D., and Bilger, R. C. (1973). Consonant confusions in "
    "noise: A study of perceptual features. Journal of the Acoustical Society of America, 54, "
    "1248–1266.",
}
# By whether the test is paired.
_RANK_TESTS = {True: "Wilcoxon signed-rank tests (paired)", False: "Mann–Whitney tests (unpaired)"}
_SIMILARITIES = {
    "shepard": "the ratio of mutual confusions to correct responses (Shepard, 1972)",
    "luce": "estimated by maximum likelihood in the similarity choice model (Luce, 1963)",
    "overlap": "the overlap of two stimuli’s responses",
}


def paragraphs(
    design: Sequence[str], sections: Sequence[Section], seed: int
) -> tuple[str, list[str]]:
    """The design and each section's methods, with blank lines between; and the works cited."""
    said = [section.methods for section in sections if section.methods]
    if not said:
        return "", []
    seeded = f", with random seed {seed}" if any(section.is_random for section in sections) else ""
    opening = [*design, f"The analyses were made with Misheard {__version__}{seeded}."]
    text = "\n\n".join(map(" ".join, [opening, *said]))
    return text, [reference for words, reference in _REFERENCES.items() if words in text]


def of_measures(study: Study, ids: Collection[str]) -> list[str]:
    shares = sum(matrix.is_shares for matrix in study)
    specified = sum(
        bool((m.correct != correct_by_label(m.stimuli, m.responses)).any()) for m in study
    )
    is_measured = any(m.error_rate is not None or m.transmitted is not None for m in measure(study))
    computed = listing((_described(id) for id in ids if id != "n"), len(ids))
    return _true(
        {
            f"We computed {computed}.": is_measured and computed,
            "An error dispersion is the effective number of error categories per stimulus or "
            "response (van Son, 1994).": is_measured and {*ids} & {*DISPERSIONS},
            f"In {_matrices(specified)}, the correct responses were specified, rather than "
            "taken from the labels alone.": specified,
            f"For {_matrices(shares)}, percentages or proportions were used as given, without "
            "intervals or chance levels.": shares,
        }
    )


def _described(id: str) -> str:
    record = MEASURES[id]
    credit = " (Miller and Nicely, 1955)" if id == "transmitted" else ""
    return f"the {record.name} {record.symbol}" + " in bits" * (record.unit == "bits") + credit


def of_estimates(found: Mapping[ConfusionMatrix, Estimates], ids: Collection[str]) -> list[str]:
    made = [(matrix, each) for matrix, each in found.items() if each.values]
    if not made or not {*ids} & {*ESTIMATED}:
        return []
    draws = _amount(DRAWS, "draws", (each.draws for _, each in made))
    has_d = bool({*ids} & {*DISPERSIONS})
    has_t = bool({*ids} & ({*ESTIMATED} - {"error_rate", *DISPERSIONS}))
    biased = "d and T are" if has_d and has_t else "d is" if has_d else "T is"
    taken = "Intervals were taken as the central 95%"
    if has_d or has_t:
        taken = (
            f"Because {biased} biased in small samples, corrected estimates and 95% intervals "
            "were taken as the median and central 95%"
        )
    return _true(
        {
            f"{taken} of {draws} from a hierarchical Bayesian model, with beta-distributed error "
            "rates and Dirichlet-distributed errors that allow for response bias.": True,
            "The error rate was given an interval but no correction.": "error_rate" in ids,
            "For pooled matrices, the intervals were widened to Student’s t times the jackknife "
            f"standard error{' (on a log scale for d)' * has_d}, leaving out one listener or "
            "matrix at a time, and extended by the jackknife’s estimate of bias.": any(
                len(matrix.parts) > 1 for matrix, _ in made
            ),
        }
    )


def of_comparisons(
    weights: str, chances: Sequence[Chances], tables: Sequence[ResultTable]
) -> list[str]:
    weighted = "equally" if weights == "equal" else "by their numbers of trials"
    deals = _amount(DEALS, "random redistributions", (each.deals for each in chances))
    tested = [each for each in chances if not each.undefined]
    fixed = [not each.by_listener for each in tested]
    is_adjusted = any(c.id.endswith("p_adjusted") for table in tables for c in table.columns)
    return _true(
        {
            marked(
                "Differences between matrices were measured by δ_s and δ_r, the effective "
                "fractions of the errors that are not shared (van Son, 1994), with the matrices "
                f"weighted {weighted}."
            ): True,
            f"The chance level of δ and its p came from {deals} of each stimulus’s errors among "
            "the matrices, each keeping its number of errors.": chances,
            "Between pools, listeners were also permuted (within listener where paired), with a "
            "Pearson χ² of the errors as the statistic, rare confusions being down-weighted, "
            "and the larger p is reported.": not all(fixed),
            "Without data by listener, p applies to the listeners tested only.": any(fixed),
            "Pairwise p values were Holm-adjusted (Holm, 1979).": is_adjusted,
        }
    )


def of_tests(made: Sequence[tuple[Analysis, Sequence[Finding]]]) -> list[str]:
    sentences = []
    for analysis, findings in made:
        ranked = [(f.measure, f.basis.paired) for f in findings if isinstance(f.basis, Contrast)]
        if ranked:
            tests = listing(dict.fromkeys(_RANK_TESTS[paired] for _, paired in ranked))
            symbols = listing(dict.fromkeys(symbol for symbol, _ in ranked))
            within = f" within each level of “{analysis.split}”" if analysis.split else ""
            unit = f"“{listing(analysis.units)}”" if analysis.units else "the matrix"
            chosen = {analysis.across, analysis.split, analysis.unit}
            others = set(factors_of(analysis.matrices)) - chosen
            summed = ", summed over the other factors" if others and analysis.units else ""
            sentences.append(
                f"The levels of “{analysis.across}” were compared{within} on {symbols} by "
                f"two-tailed {tests}, with {unit} as the unit{summed}."
            )
    return sentences + _test_details([finding for _, findings in made for finding in findings])


def _test_details(findings: Sequence[Finding]) -> list[str]:
    bases = [finding.basis for finding in findings]
    correlations = [basis for basis in bases if isinstance(basis, Correlation)]
    matched = {basis.matching for basis in bases}
    return _true(
        {
            "Among several pairs of levels, p was Holm-adjusted (Holm, 1979).": any(
                finding.is_adjusted for finding in findings
            ),
            "Correlations are Spearman’s ρ.": correlations,
            "Where listeners gave several points, their own values of ρ were tested against zero "
            "by a Wilcoxon test.": any(found.within for found in correlations),
            "Because d depends on the number of errors, those numbers were first matched by "
            "turning random errors into correct responses, and the median p of "
            f"{THINNINGS} such thinnings is reported.": "errors" in matched,
            "For measures that depend on the number of trials, those numbers were first matched "
            f"by leaving out random trials, and the median p of {THINNINGS} such thinnings is "
            "reported.": "trials" in matched,
            "Listeners with too few errors, or who missed a condition, were left out of that "
            "test.": any(basis.left_out for basis in bases),
        }
    )


def of_similarities(used: Sequence[Method], charts: Collection[str]) -> list[str]:
    return _true(
        {
            f"Similarity was {listing(_SIMILARITIES[method.id] for method in used)}.": used,
            "Distances were −ln similarity, a pair that was never confused being given half the "
            "smallest similarity.": used and {"map", "dendrogram"} & {*charts},
            "Maps were made by two-dimensional metric scaling (SMACOF).": used and "map" in charts,
            "Dendrograms were made by average linkage.": used and "dendrogram" in charts,
        }
    )


def of_features(sets: Sequence[FeatureSet], has_intervals: bool) -> list[str]:
    return _true(
        {
            f"For the features of {_names(sets)}, transmitted information was computed on matrices "
            "merged by each feature (Miller and Nicely, 1955), and by sequential information "
            "analysis, choosing the largest relative transmission at each step (Wang and Bilger, "
            "1973).": sets,
            f"Intervals for features came from {DRAWS:,} Dirichlet draws of each merged "
            "matrix, extended for the small-sample bias of T.": has_intervals,
        }
    )


def of_costs(costs: Sequence[CostMatrix]) -> list[str]:
    sentence = (
        f"The empirical cost (Juang, n.d.) is the sum of count times cost under {_names(costs)}, "
        "a correct response costing 0 and an unlisted error 1."
    )
    return [sentence] if costs else []


def of_scorings(scorings: Sequence[Scoring]) -> list[str]:
    sentences = []
    for scoring in scorings:
        case = "ignoring case" if scoring.ignore_case else "with case distinguished"
        skipped = f" and leaving out {listing(scoring.skipped)}" if scoring.skipped else ""
        weighted = ""
        if weights := scoring.weights:
            kind = "−ln P from the frequencies" if weights.are_frequencies else "the weights"
            weighted = f", and mis-information (Juang, n.d.) with {kind} in “{weights.name}”"
        sentences.append(
            f"“{scoring.name}” was aligned with its reference, {case}{skipped}, to give the word "
            f"error rate{weighted}."
        )
    return list(dict.fromkeys(sentences))


def of_trainings(trainings: Sequence[Training]) -> list[str]:
    sentences = []
    for training in trainings:
        steps = ["log-transformed"] * training.log + ["z-scored by speaker"] * training.normalise
        prepared = f" ({listing(steps)})" if steps else ""
        costs = f"the costs “{training.costs}”" if training.costs else "uniform costs"
        folds = f" that never split a level of “{training.speaker}”" if training.speaker else ""
        sentences.append(
            f"Gaussian classifiers with {training.covariance} covariance were trained on "
            f"{listing(training.using, 20)}{prepared} by maximum likelihood and by minimum "
            f"classification error (Juang, n.d.), and judged under {costs} on held-out tokens, in "
            f"up to {FOLDS} folds{folds}."
        )
    return sentences


def _amount(usual: int, what: str, made: Iterable[int]) -> str:
    was_cut = any(number < usual for number in made)
    return f"{usual:,} {what}" + " (fewer for very large matrices)" * was_cut


def _true(sentences: dict[str, object]) -> list[str]:
    return [sentence for sentence, holds in sentences.items() if holds]


def _matrices(number: int) -> str:
    return counted(number, "matrix", "matrices")


def _names(items: Sequence[Item]) -> str:
    return listing(f"“{item.name}”" for item in items)
