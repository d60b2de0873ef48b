"""The lesson's symbols, with the chapter that explains each."""

#: Symbol, meaning, chapter.
SYMBOLS = (
    ("ξ", "the seed that both labs share", 1),
    ("Pr[…]", "the chance that what is in the brackets happens", 1),
    ("ρ", "how often two labs may disagree", 1),
    ("ε", "the share of new points that a classifier may get wrong", 1),
    ("gap", "the distance between the two labs' answers", 2),
    ("w", "a classifier's arrow: its weights", 3),
    ("⟨w, x⟩", "the score of the point x, whose sign is the prediction", 3),
    ("y", "a point's label, +1 or −1", 3),
    ("τ", "the margin: how far every point stays from the best boundary", 3),
    ("B", "the number of batches", 5),
    ("w̄", "the average of the batches' answers", 5),
    ("d", "the number of dimensions", 6),
    ("A", "the shared random projection", 6),
    ("k", "the number of coordinates that it keeps", 6),
    ("L", "the grid length: the width of a cell", 7),
    ("Õ", "at most this, up to constants and logarithms", 8),
)
