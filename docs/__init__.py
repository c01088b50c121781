"""The manual, installed as `misheard.manual` so that Help can show it offline."""
