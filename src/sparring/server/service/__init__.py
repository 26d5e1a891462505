"""The HTTP service for people's own games.

A request passes the `gate`, which knows the `access` rules, to the routes for `playing` or `managing`. Slow
work goes to a worker process, so that it never holds up a request.
"""
