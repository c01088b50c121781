"""The one table finder: where the tables of a sheet are, and what matrices they hold."""
