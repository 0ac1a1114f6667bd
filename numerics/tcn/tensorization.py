"""Proposition 1: the sum of tensor products, against the filter that iterated dilated convolution gives."""

from random import Random

from mpmath import mp

import referee

SIZES = (  # d, M, l, K
    (1, 1, 2, 1),
    (1, 1, 2, 2),
    (2, 2, 2, 5),
    (2, 3, 3, 3),
    (1, 2, 16, 2),
    (1, 2, 2, 8),
    (1, 1, 2, 10),
)
ENTRIES = 6


def convolved(taps, dilation, signal):
    result = [mp.zero] * (dilation * (len(taps) - 1) + len(signal))
    for s, tap in enumerate(taps):
        for u, value in enumerate(signal):
            result[dilation * s + u] += tap * value
    return result


def added(signals):
    return [mp.fsum(values) for values in zip(*signals, strict=True)]


def impulse_response(layers, j):
    """Eq. (1) on a spike in input j. `layers[k][source][channel]` is a list of taps."""
    channels = layers[0][j]
    for k, layer in enumerate(layers[1:], 1):
        channels = [
            added(
                convolved(taps, len(taps) ** k, signal) for taps, signal in zip(into, channels, strict=True)
            )
            for into in zip(*layer, strict=True)
        ]
    return added(channels)


@referee.numerics("tensorization")
def tensorization(claim, digits):
    random = Random(0)

    def taps(l):
        return [mp.sin(random.randrange(1, 10**6)) for _ in range(l)]

    for d, M, l, K in SIZES:
        layers = [[[taps(l) for _ in range(M)] for _ in range(M if k else d)] for k in range(K)]
        w = [[tap for channel in source for tap in channel] for layer in layers for source in layer]
        point = {"d": d, "M": M, "l": l, "K": K, "w": w, "j": d}
        lags = sorted({0, l**K - 1, *random.choices(range(l**K), k=ENTRIES - 2)})
        places = ([[t // l**k % l] for k in range(K)] for t in lags)
        response = impulse_response(layers, d - 1)
        yield (
            f"d = {d}, M = {M}, l = {l}, K = {K}",
            [claim.evaluate(claim.sides[1], point | {"a": a}, digits) for a in places],
            [response[t] for t in lags],
        )
