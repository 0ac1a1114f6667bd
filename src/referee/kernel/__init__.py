"""The rules of proof. It imports no oracle and no lemma: a `Theory` hands it those."""
