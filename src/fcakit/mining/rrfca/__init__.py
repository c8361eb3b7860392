"""Rank Reduction FCA, after de Fréin, "Formal Concept Analysis Approximations via Atomic Priming".

``priming`` turns a non-negative factorisation into lead concepts, ``partition`` cuts the lectic
order at and between them, and ``api`` shows and searches the ranges. The engine does the mining.
"""
