"""What a table's columns mean, from their usual names."""

from collections.abc import Iterable, Mapping

from benchlens.core.errors import InputError, listing
from benchlens.io.words import squashed

NAME_THEM = "name the columns with --column ROLE=NAME (columns= in Python)"

_NAMES = {
    "algorithm": "algorithm algid alg algo algorithmname algorithmid optimizer optimiser solver method",
    "function": "function funcid fid func functionid functionname problem problemid problemname benchmark",
    "dimension": "dimension dim dimensions nvariables",
    "instance": "instance iid instanceid",
    "run": "run runid repetition rep seed trial",
    "suite": "suite",
    "runs": "runs nruns trials ntrials tries attempts",
    "successes": "successes succ success nsuccess nsuccesses solved passed pass hits response",
    "at_most": "atmost",
    "target": "target",
    "value": "value rawy y fx besty bestsofar bestsofarfx bestvalue finalvalue fitness precision error loss "
    "score result",
    "evaluations": "evaluations evaluation evals nfev fevals functionevaluation functionevaluations",
    "maximize": "maximize maximise maximization maximisation direction",
    "best": "bestreached best",
    "median": "medianreached median",
    "worst": "worstreached worst",
    "worst_recorded": "worstrecorded",
    "mean": "",
    "sd": "",
}
# These can mean other things too: a column called model may be a solver's setting, and one called D an
# algorithm. They fill a role only if no column has one of the names above, and if their cells suit it.
_LESS_SURE = {
    "algorithm": "model modelname classifier classifiername learner estimator regressor optimizername "
    "optimisername solvername methodname algname algoname heuristic sampler subject subjectid",
    "function": "dataset datasetname datasetid task taskname taskid item itemid env environment "
    "testfunction benchmarkfunction testproblem funcname objfname data",
    "dimension": "d dims ndim ndims nvar nvars numvariables problemdimension dimensionality",
    "run": "fold cvfold foldid executionid runno runnumber runindex repeat replicate replication randomseed "
    "randomstate trialid",
    "value": "accuracy acc testaccuracy testacc balancedaccuracy valaccuracy testscore auc rocauc f1score "
    "rmse mse mae reward regret indicatorvalue metricvalue hv hypervolume igd bestfitness finalfitness "
    "finalerror testerror testloss objectivevalue fbest bestf fval",
    "evaluations": "fes nfe nfes nevals numevals nevaluations numevaluations",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_LESS_SURE_ROLES = {name: role for role, names in _LESS_SURE.items() for name in names.split()}


def parts(given: str, header: Iterable[str]) -> list[str]:
    """The columns that the user means by a name, in any case, or by several joined with +."""
    in_lower_case = {column.casefold(): column for column in header}
    for names in ([given], given.split("+")):
        wanted = [name.strip().casefold() for name in names]
        if all(name in in_lower_case for name in wanted):
            return [in_lower_case[name] for name in wanted]
    return []


def candidates(header: Iterable[str], named: Mapping[str, str]) -> dict[str, list[str]]:
    """Role → the columns that could fill it. What the user ``named`` (role → column) comes first."""
    if unknown := [role for role in named if role not in _NAMES]:
        raise InputError(f"unknown column role {listing(unknown)}: the roles are {listing(_NAMES, 20)}")
    header = list(header)
    found = {role: columns for role, given in named.items() if (columns := parts(given, header))}
    taken = {column for columns in found.values() for column in columns}
    for column in header:
        role = _ROLES.get(squashed(column))
        if role and role not in named and column not in taken:
            found.setdefault(role, []).append(column)
    return found


def less_sure_candidates(header: Iterable[str]) -> dict[str, list[str]]:
    """Role → the columns whose names only might mean it."""
    found: dict[str, list[str]] = {}
    for column in header:
        if role := _LESS_SURE_ROLES.get(squashed(column)):
            found.setdefault(role, []).append(column)
    return found


def all_candidates(header: Iterable[str], named: Mapping[str, str]) -> dict[str, list[str]]:
    """Both kinds together. A role has the less sure columns only if it has no others."""
    header = list(header)
    sure = candidates(header, named)
    taken = {column for columns in sure.values() for column in columns}
    less_sure = less_sure_candidates(column for column in header if column not in taken)
    return {role: columns for role, columns in less_sure.items() if role not in named} | sure
