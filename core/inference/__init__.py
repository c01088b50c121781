"""How far the numbers can be trusted: corrected estimates, chance levels and tests."""
