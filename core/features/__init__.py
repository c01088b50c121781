"""Which phonetic features get through: transmission and SINFA."""
