"""How to play. A policy states its rule; the engine does the rest."""
