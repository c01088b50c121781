"""A whole study by its factors: the choices, the table and the tests of the Study panel."""
