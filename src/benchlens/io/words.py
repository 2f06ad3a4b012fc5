"""What the words in a column's name say about it, when it has no role."""

import re
from functools import lru_cache


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_AGGREGATES = _set(
    """total totals subtotal sum mean means average averages avg ave aver median overall geomean rank ranks
    ranking wins losses ties wtl wdl gesamt summe mittelwert durchschnitt moyenne somme promedio
    合计 总计 平均 平均值 合計"""
)
# These are part of such a name, as in "grand total" or "mean Friedman rank", but are none alone.
_QUALIFIERS = _set(
    """grand of the all no number friedman final geometric arithmetic weighted row column score scores
    accuracy acc error value values win tie loss draw draws solved successes success rate"""
)
_TALLY = re.compile(r"[-+−–=≈~](\s*/\s*[-+−–=≈~]){1,2}|w\s*/\s*[tdl]\s*/\s*[tdl]|wins?\s*/.*", re.IGNORECASE)
_STATISTICS = {
    "mean": "mean avg ave aver average",
    "sd": "std sd stdev stddev stdv deviation σ",
    "median": "median med",
    "best": "best",
    "worst": "worst",
    "other": "min max var variance se sem stderr iqr mad ci ci95 q1 q3 rank",
}
_STATISTIC_OF = {word: name for name, words in _STATISTICS.items() for word in words.split()}
_SPREADS = _set("std sd stdev stddev stdv deviation σ var variance sem stderr iqr ci95")
_COPY_NUMBER = re.compile(r"\.\d+$")  # pandas calls a second "std" "std.1"
_SETTINGS = _set(
    """budget maxevals maxfes maxfe maxiter maxgen maxevaluations popsize population pop swarm swarmsize
    indicator metric measure criterion noise variant config configuration setting settings version size
    dimension dim dims nvar objectives nobj level scenario split subset target tolerance tol threshold workers
    lr cutoff timelimit section"""
)
# As a whole name, these are settings. In a longer one they are not: n_evals, DE-NP50.
_SHORT_SETTINGS = _set("n np fe learningrate mutationrate crossoverrate")
# With one of these, a setting's name is that of what happened: budget_used, hit_target.
_HAPPENED = _set("used spent consumed remaining hit reached achieved to diversity seed path")
_OUTCOMES = _set(
    """time times runtime walltime cputime pseudotime seconds secs sec ms elapsed duration cpu wall memory
    date datetime timestamp start started end finished host hostname machine node worker pid job uuid file
    path comment comments note notes remark remarks message status state reason termination stop converged
    success solved feasible error restarts nit njev nfev evals evaluations iterations generations solution
    params attrs rank best final"""
)
#: Steepest descent, vector autoregression and logistic regression; or two spreads and a learning rate.
ALSO_ALGORITHMS = _set("SD VAR LR")
_COORDINATE = re.compile(r"[xy]_?\d+")
_DESCRIPTORS = _set(
    """id no nr index name type class group category family kind description optimum optimal opt fopt fmin
    bks bestknown lb ub bounds range domain lower upper lowerbound upperbound features samples classes
    attributes instances examples variables constraints nodes edges p pvalue sig significance winner best
    worst min max minimum maximum fstar diff difference gap improvement ratio speedup time runtime"""
)
_COUNTING = _set("n num no number of global known value")
_HIGHER = _set(
    """score scores accuracy accuracies acc fitness reward rewards return profit utility auc auroc auprc
    recall f1score fmeasure r2 bleu rouge hv hypervolume success successrate winrate sharpe ndcg iou mcc
    kappa throughput likelihood miou dice psnr ssim nmi sensitivity specificity top1 top5 pass1 macrof1
    microf1 higher"""
)
_LOWER = _set("error errors loss regret cost gap rmse mse mae mape igd time brier difference diff")
# These can be other things too: F1 a function, and precision the distance to the optimum.
_PERHAPS_HIGHER = _set("f1 map ap ari")
_OTHER_MEASURES = _set("precision makespan fid perplexity err runtime")
_OF_A_MEASURE = _set("test train training val valid validation macro micro weighted balanced final")
_DIMENSION = re.compile(
    r"(?<![a-z\d.])(?:(\d{1,9})[ -]?d(?:im)?|d(?:im|imension)?[ =_-]*(\d{1,9}))(?![a-z\d])", re.IGNORECASE
)
_TIMES = _set("time runtime walltime cputime seconds secs sec ms elapsed duration cpu")


@lru_cache(maxsize=2**14)
def squashed(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def _words(name: str) -> list[str]:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)  # popSize is two words
    return re.findall(r"[^\W_]+", apart.casefold())


def _mentions(name: str, vocabulary: frozenset[str]) -> bool:
    return squashed(name) in vocabulary or not vocabulary.isdisjoint(_words(name))


def is_aggregate(name: str) -> bool:
    """Whether a name is that of a total, an average or a rank. "Sum of squares" is not."""
    words = set(_words(name))
    is_made_of_them = bool(words & _AGGREGATES) and words <= _AGGREGATES | _QUALIFIERS
    is_a_margin = name == "All"  # of a pivot table; ALL is a data set
    return is_made_of_them or is_a_margin or _TALLY.fullmatch(name.strip()) is not None


def sums_up_rows(label: str) -> bool:
    """Whether a row's label is that of a total, a spread, a count of wins or a test of the other rows."""
    words = set(_words(label)) - {"count", "time", "times"}
    is_of_extremes = bool(words & {"best", "worst"}) and words <= {"best", "worst"} | _QUALIFIERS
    is_a_total = is_aggregate(label) or is_aggregate(" ".join(words))
    is_a_spread = statistic(label) == "sd" and label != "SD"
    return is_a_total or is_of_extremes or is_a_spread or squashed(label) in ("pvalue", "pvalues")


def is_spread(name: str) -> bool:
    """Whether a name is that of a standard deviation or the like, as "std" and "DE std" are."""
    return _mentions(name, _SPREADS) or "±" in name


def is_setting(name: str) -> bool:
    """Whether a name is that of something the experimenter chose, such as a budget or an indicator."""
    is_in_a_name = _mentions(name, _SETTINGS) and not _mentions(name, _HAPPENED)
    return squashed(name) in _SHORT_SETTINGS or is_in_a_name


def is_indicator(name: str) -> bool:
    """Whether a column's name says that its cells name what is measured."""
    return _mentions(name, _set("indicator metric measure criterion"))


def is_only_a_setting(name: str) -> bool:
    """The same, but false for a name that could be an algorithm's, such as "DE pop 50"."""
    words = set(_words(name)) - _COUNTING - {"max", "name", "type"}
    return squashed(name) in _SHORT_SETTINGS | _SETTINGS or (bool(words) and words <= _SETTINGS)


def is_outcome(name: str) -> bool:
    """Whether a name is that of something a run left behind: its duration, its machine, its best point."""
    has_happened = _mentions(name, _SETTINGS) and _mentions(name, _HAPPENED)
    return _mentions(name, _OUTCOMES) or has_happened or _COORDINATE.fullmatch(name.casefold()) is not None


def is_effort(name: str) -> bool:
    """Whether a name is that of time or iterations, which a run can have used or have been given."""
    return _mentions(name, _TIMES | {"iterations", "generations", "evals", "evaluations"})


def is_descriptor(name: str) -> bool:
    """Whether a name describes a row of a wide table, as "optimum" and "n_features" do."""
    words = [word for word in _words(name) if word not in _COUNTING]
    is_a_sign = name.casefold() in ("#", "f*", "f(x*)")
    return is_a_sign or squashed(name) in _DESCRIPTORS or "".join(words) in _DESCRIPTORS


def is_measure(name: str) -> bool:
    """Whether a name is that of a way to score a run and nothing more, as "test accuracy" is."""
    measures = _HIGHER | _LOWER | _OTHER_MEASURES
    return (
        squashed(name) in measures or "".join(w for w in _words(name) if w not in _OF_A_MEASURE) in measures
    )


def split_measure(name: str) -> tuple[str, str | None]:
    """A name such as "DE_time" or "DE (error)", as its subject and its measure."""
    found = re.fullmatch(r"(.+?)[\s_.:(\[/-]+([^\W_]+)[)\]]?", name)
    return (found[1], found[2].casefold()) if found and is_measure(found[2]) else (name, None)


def dimension_of(title: str) -> str | None:
    """The number in a title such as 10D or D=10."""
    found = _DIMENSION.fullmatch(title.strip())
    return found[1] or found[2] if found else None


def dimensions_in(path: str) -> list[str]:
    """The numbers in all such parts of a longer name."""
    return [before or after for before, after in _DIMENSION.findall(path)]


def is_time(name: str) -> bool:
    """Whether a name is that of a running time."""
    return _mentions(name, _TIMES)


def suggests_higher(name: str) -> bool:
    """Whether a name suggests that higher is better."""
    return (_mentions(name, _HIGHER) and not suggests_lower(name)) or "↑" in name


def is_higher_measure(name: str) -> bool:
    """The same for a name that is known to be a measure's, and so can be F1."""
    return suggests_higher(name) or (_mentions(name, _PERHAPS_HIGHER) and not suggests_lower(name))


def suggests_lower(name: str) -> bool:
    """Whether a name suggests that lower is better."""
    return _mentions(name, _LOWER)


def statistic(name: str) -> str | None:
    """Which statistic a name is, and nothing more: mean, sd, median, best, worst or other."""
    if name == "±":
        return "sd"
    whole = squashed(without_copy_number(name))
    if whole == "standarderror":
        return "other"
    return _STATISTIC_OF.get(whole.removeprefix("standard"))


def without_copy_number(name: str) -> str:
    """A repeated name as it was before pandas numbered it."""
    return _COPY_NUMBER.sub("", name)


def split_statistic(name: str) -> tuple[str, str | None]:
    """A name such as "DE (std. dev.)" or "mean_DE", as its subject and its statistic."""
    if alone := statistic(name):
        return "", alone
    gaps = list(re.finditer(r"[\s_.:(\[/-]+", name))
    for gap in gaps:
        if (last := statistic(name[gap.end() :])) and gap.start() > 0:
            return name[: gap.start()], last
    for gap in reversed(gaps):
        if first := statistic(name[: gap.start()]):
            subject = name[gap.end() :]
            return subject.removesuffix(")") if "(" in gap[0] else subject, first
    return name, None
