"""Turning the scores of held-out objects into honest probabilities."""

import numpy as np

from fcakit.compiled.types import Floats, Indices

_LEAN = 2  # the base is at most this multiple of the prior, either way
# Some texts belong to two classes, so high scores are less certain than a softmax says.
# The scale shrinks by half the share of errors, and by this much at most.
_CAUTION = 0.15
_SMALL = 10  # precedents of a class
_SETTLED = 1e-4  # twice the log-loss that a step of Newton's method must promise


def least_loss(
    parts: Floats,
    fixed: Floats,
    labels: Indices,
    masses: Floats,
    doubt: float,
    start: Floats,
    *,
    pull: float = 0,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> tuple[float, Floats]:
    """The least mean log-loss of ``softmax(fixed + factors @ parts)``, and those factors.

    :param parts: some matrices of classes × objects, as ``fixed`` is one.
    :param doubt: the share of each label that goes to all classes evenly, so that a few right
        answers give no certainty.
    :param pull: the precision of a normal prior that draws each factor to 1.
    """
    objects, total = np.arange(len(labels)), masses.sum()
    wanted = ((1 - doubt) * parts[:, labels, objects] + doubt * parts.mean(axis=1)) @ masses
    constant = fixed[labels, objects] @ masses
    factors, step, least = start, np.zeros(len(start)), np.inf
    for _ in range(60):
        tried = factors + step
        scores = fixed + np.einsum("p,pco->co", tried, parts)
        highest = scores.max(axis=0)
        odds = np.exp(scores - highest)
        sums = odds.sum(axis=0)
        loss = (np.log(sums) + highest) @ masses - constant - tried @ wanted
        if (loss := loss + pull / 2 * np.sum((tried - 1) ** 2)) > least:
            step /= 2
            continue
        weighed = parts * (odds / sums)
        means = weighed.sum(axis=1)
        slope = wanted - means @ masses - pull * (tried - 1)
        curvature = np.einsum("pco,qco->pqo", weighed, parts) @ masses - means * masses @ means.T
        curvature += (pull + 1e-9 * total) * np.eye(len(parts))
        factors, least = tried, loss
        step = np.clip(factors + np.linalg.solve(curvature, slope), *bounds) - factors
        if slope @ step < _SETTLED * total:
            return (loss - slope @ step + step @ curvature @ step / 2) / total, factors + step
    return least / total, factors


def calibrated(
    scores: Floats, prior: Floats, labels: Indices, weights: Floats, wrong: float | None = None
) -> tuple[float, Floats]:
    """A scale and base scores for texts, so that ``softmax(scale * scores + base)`` fits.

    :param prior: the logarithm of each class's share. The base is a multiple of it, and often a
        negative one: new texts of a class with few precedents get too low a score.
    :param wrong: the chance that a label is taken to be wrong. By default it follows Laplace's
        rule of succession.
    """
    size, classes = scores.shape
    known = labels, weights, (wrong or 1 / (size + 2)) * classes / (classes - 1)
    parts = np.stack([scores.T, np.broadcast_to(prior[:, None], (classes, size))])
    scale, lean = least_loss(parts, np.zeros((classes, size)), *known, np.zeros(2))[1]
    if abs(lean) > _LEAN:
        lean = np.sign(lean) * _LEAN
        [scale] = least_loss(parts[:1], lean * parts[1], *known, np.zeros(1))[1]
    scale, base = max(0.0, scale), lean * prior
    errors = np.average((scale * scores + base).argmax(axis=1) != labels, weights=weights)
    # In a small class, learning without the held-out texts has lowered the scale already.
    caution = min(errors / 2, _CAUTION) if size >= _SMALL * classes else 0
    return float(scale * (1 - caution)), base
