"""The oracles that evaluate derivatives, limits, integrals and series.

They give an enclosure, but no certificate that something simpler could check. A mistake in one can therefore
cost a verdict, and a word that is evaluated here names its `oracle`.
"""
