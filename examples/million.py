"""Mine a random context with over a million concepts."""

import time

import numpy as np

import fcakit

table = np.random.default_rng(0).random((1000, 100)) < 0.21
context = fcakit.Context(table)
print(f"\nA random context: {context!r}")

fcakit.mine(context, min_support=200)  # loads the compiled engine, outside the clock
began = time.perf_counter()
concepts = fcakit.mine(context)
seconds = time.perf_counter() - began

print(f"{len(concepts):,} concepts in {seconds:.2f} s and {concepts.nbytes / 1e6:.0f} MB")
print("Attributes 3 and 14 give", concepts.find([3, 14]))
