"""What the stand-in for Claude answers to a request for a draft or a ballot."""

import json

from tests.support.stand_in import Failure, Reply, text

CRITERIA = ("growth", "profit", "safety", "speed", "wellbeing")


def option(title, ratings=(0.5,) * 5, summary="", risks=(), **figures):
    return {
        "title": title,
        "summary": summary,
        "risks": list(risks),
        "technologies": figures.pop("technologies", []),
        "vendors": [],
        "figures": [{"name": name, "value": value} for name, value in figures.items()],
        "impact": [{"criterion": c, "rating": r} for c, r in zip(CRITERIA, ratings, strict=True)],
    }


def draft(*options, question="Should the bakery open a second shop?"):
    test = {"success_test": "The new outlet covers its costs", "success_by": "2099-06-01"}
    return {"question": question, **test, "options": list(options)}


def ballot(choice, *chances, reason="It adds up.", would_change="A signed lease."):
    forecasts = dict(zip("ABCD", chances, strict=False))
    return {"chances": forecasts, "choice": choice, "reason": reason, "would_change": would_change}


def voter(request):
    return request["system"].removeprefix("You are ").partition(",")[0]


def ballots(**by_name):
    """A responder that gives each member their own ballot, or a `Failure`."""

    def respond(request):
        answer = by_name[voter(request)]
        return answer if isinstance(answer, Failure | Reply) else Reply((text(json.dumps(answer)),))

    return respond
