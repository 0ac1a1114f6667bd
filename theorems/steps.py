"""Steps that many scripts share. A range is text such as `k in 1..n`."""

import re
from contextlib import contextmanager


def folded(word, term, *ranges):
    """A sum or an `all` over some ranges, the outermost first."""
    for over in reversed(ranges):
        term = f"{word}({term}, {over})"
    return term


def parts(over):
    return re.fullmatch(r"(\w+) in (.+)\.\.(.+)", over).groups()


def on_range(d, lemma, term, over, **values):
    index, first, last = parts(over)
    return d.use(lemma, f=f"{index}: {term}", a=first, b=last, **values)


@contextmanager
def term_by_term(d, left, right, over, *inner, word="sum"):
    """Two sums or products are equal. The steps inside show that their terms are."""
    terms = folded(word, left, *inner), folded(word, right, *inner)
    with d.block(f"{terms[0]} == {terms[1]}", let=over) as each:
        if inner:
            with term_by_term(each, left, right, *inner) as innermost:
                yield innermost
        else:
            yield each
    lemma = "sum-termwise" if word == "sum" else "product-termwise"
    hint = on_range(d, lemma, terms[0], over, g=f"{over.split()[0]}: {terms[1]}")
    d.have(" == ".join(folded(word, term, over) for term in terms), each.fact, hint)


def same_terms(d, left, right, ranges, *hints, word="sum"):
    with term_by_term(d, left, right, *ranges, word=word) as each:
        each.conclude(*hints)


def one_term(d, term, over, place, *hints):
    """The hints by which a sum is its term at `place`, the others being 0."""
    others = d.have(f"{over.split()[0]} == {place} or ({term}) == 0", *hints, let=over)
    return others, on_range(d, "sum-single", term, over, c=place)


def swapped(d, term, outer, inner):
    (i, a, b), (j, c, e) = parts(outer), parts(inner)
    return d.use("sum-swap", f=f"{i}, {j}: {term}", a=a, b=b, c=c, d=e)


def specialised(d, statement, *ranges):
    """The hints by which a known `all` over these ranges holds at variables of the same names."""
    for k, (index, first, last) in enumerate(map(parts, ranges), 1):
        yield d.use(
            "all-instance", P=f"{index}: {folded('all', statement, *ranges[k:])}", a=first, b=last, c=index
        )


def witnessed(d, statement, let, value):
    """The hint by which some member of a domain meets a statement, since `value` does."""
    return d.rule("instance", f"any({statement}, {let})")(**{let.split()[0]: value})


def named(d, let, value, *hints):
    statement = f"{let.split()[0]} == {value}"
    d.choose(let, statement, witnessed(d, statement, let, value), *hints)


def entry_of(d, entry, rows, columns, i, j):
    (p, a, b), (q, c, e) = parts(rows), parts(columns)
    return d.use("matrix-entry-shifted", f=f"{p}, {q}: {entry}", a=a, b=b, c=c, d=e, i=i, j=j)


def product_entry(d, A, B, i, j):
    return d.use("product-entry", m=f"rows({A})", p=f"rows({B})", n=f"columns({B})", A=A, B=B, i=i, j=j)
