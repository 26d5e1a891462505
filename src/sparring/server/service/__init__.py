"""`sparring serve`: the HTTP API for people's own games, and its dashboard.

`app` starts it. Its `policy` says who may call the `game_routes` and the `admin_routes`. Both use the served
`games`, whose slow `jobs` run in worker processes so that they never hold up a request.
`reloading` applies changes to their files, and `traffic` tells a newcomer what is going wrong.
"""
