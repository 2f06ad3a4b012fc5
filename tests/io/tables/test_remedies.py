"""Each remedy that a message suggests is pasted back into the command line, and must work."""

import re
import shlex

import pytest

# A flag with its value, and any flags that follow it at once: those are given together.
FLAG = r"--(?:maximize|minimize)\b|--[a-z-]+ (?:'[^']*'|[^\s,;()]+)"
REMEDY = re.compile(rf"(?:{FLAG})(?: (?:{FLAG}))*")
FILLED_IN = {"NAME": "mine", "N": "15"}

REFUSED = {
    "budgets": "budget,loss,solver,fid,seed / 10,5.5,A,f,0 / 10,6.5,A,f,1 / 99,0.1,A,f,2 / 99,0.2,A,f,3",
    "same-seeds": "budget,loss,optimizer,problem,seed / 10,5.5,A,f,0 / 99,0.1,A,f,0",
    "two-settings": "alg,fid,pop size,noise,value / A,f,10,low,1.5 / A,f,20,low,2.5 / A,f,20,very high,.5",
    "one-has-no-setting": "solver,problem,popsize,value / A,f,,1.5 / B,f,10,2.5 / B,f,20,3.5",
    "size": "solver,problem,n,value / A,f,10,1.5 / A,f,20,2.5",
    "wide-setting": "function,budget,A,B / f,10,1.5,2.5 / f,20,0.5,0.6",
    "traces": "solver,problem,mu,run,evals,value / A,f,1,1,1,9 / A,f,1,1,2,8 / A,f,5,1,1,7 / A,f,5,1,2,6",
    "counts": "solver,problem,noise,runs,succ / A,f,0,5,5 / A,f,1,5,2",
    "counts-by-instance": "solver,problem,instance,runs,succ / A,f,1,5,5 / A,f,2,5,2",
    "summaries": "solver,problem,metric,mean,std / A,f,IGD,1.5,0.1 / A,f,GD,2.5,0.1",
    "two-means": "solver,problem,mean_error,mean_time / A,f,1.5,0.1",
    "mean-curves": "function,evals,A mean,A std / f,10,5.5,1.5 / f,20,2.5,0.5",
    "targets": "solver,problem,target,runs,succ / A,f,1e-8,5,1 / A,f,0.1,5,4",
    "two-values": "solver,problem,loss,error / A,f,1.5,2.5",
    "two-functions": "solver,benchmark,problem,value / A,x,f,1.5 / A,y,f,2.5",
    "no-value": "solver,problem,length / A,f,1.5",
    "whole-numbers": "function,A,B / f,0,4 / g,3,1",
    "steps-or-runs": "algorithm,function,evals,value / A,1,5,1 / A,1,7,3 / A,1,9,2",
    "same-seed-twice": "algorithm,function,seed,value / A,1,5,1.5 / A,1,5,3.5",
    "no-labels": "A,B / 0.5,0.6 / 0.7,0.4",
    "unknown-label": "Fall,A,B / x,0.5,0.6 / y,0.7,0.4",
    "unnamed-label": ",A,B / x,0.5,0.6 / y,0.7,0.4",
    "A_1_10": "9.5 8.5 7.5 / 1.5 2.5 0.5",
    "bare": "1.5 / 0.5 / 2.5",
    "no-algorithm": "function,value / f,1.5",
    "measures-of-models": "model,Acc,FID,IS / A,0.9,12.1,3.3 / B,0.8,14.2,4.4",
    "measures-on-problems": "problem,makespan,cost / f,0.9,12.1 / g,0.8,14.2",
    "two-measures-each": "dataset,RF_acc,SVM_acc,RF_time,SVM_time / iris,0.9,0.8,1.2,3.4",
    "precision": "model,dataset,accuracy,precision / RF,iris,0.9,0.8",
    "budgets-across": "algorithm,function,1000,10000 / DE,f,5.5,2.5 / PSO,f,6.5,0.5",
    "schedule": "model,task,seed,evals,loss,lr / a,x,1,1,0.6,0.1 / a,x,1,10,0.3,0.01",
    "sections": "function,A,B / easy,, / f,0.1,0.2 / noisy,, / f,1.1,1.2",
    "batch": "solver,problem,batch,error / A,f,32,0.6 / A,f,32,0.3 / A,f,64,0.1 / A,f,64,0.8",
    "logbook": "solver,problem,run,gen,avg,std / A,f,1,0,9,2 / A,f,1,1,8,1 / A,f,2,0,7,2 / A,f,2,1,6,1",
}


def remedies(message):
    found = [shlex.split(remedy) for remedy in REMEDY.findall(message) if "ROLE=" not in remedy]
    return [
        [re.sub(r"\b(NAME|N)$", lambda word: FILLED_IN[word[0]], part) for part in flags] for flags in found
    ]


@pytest.mark.parametrize("name", REFUSED)
def test_every_remedy_of_a_refusal_works(saved, cli, name):
    path = saved(REFUSED[name], f"{name}.txt")
    status, _, error = cli("summarize", path)
    assert status == 2
    suggested = remedies(error[error.index("error:") :])
    assert suggested, error
    for flags in suggested:
        status, _, second_error = cli("summarize", path, *flags)
        assert status == 0, f"{flags}, from {error}, gives {second_error}"


@pytest.mark.parametrize(
    "text",
    [
        "solver,problem,score / A,f,1.5",
        "solver,problem,status,value / A,f,crash,1.5",
        "solver,problem,iteration,value / A,f,1,2.5 / A,f,2,1.5",
        "solver,problem,seed,step,value / A,f,1,1,2.5 / A,f,1,2,1.5",
        "function,CG,SD,BFGS / f,0.5,0.6,0.7",
        "solver,problem,value,my notes,host / A,f,1.5,none,x",
    ],
)
def test_every_remedy_of_a_note_ends_it(saved, cli, text):
    _, _, note = cli("summarize", saved(text))
    assert remedies(note)
    for flags in remedies(note):
        status, _, error = cli("summarize", saved(text), *flags)
        assert (status, error) == (0, "")
