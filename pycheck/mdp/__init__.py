"""Markov decision processes: models, values, natural policy gradient, gains and hitting times."""
