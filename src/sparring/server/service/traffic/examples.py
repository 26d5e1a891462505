"""Programs that play a first round of a game, for a newcomer to copy. They need nothing installed."""

import json
import shlex
from urllib.parse import quote

from sparring.core.description import Description

PLAYER = "first-try"
KEY = "SPARRING_GAME_KEY"  # the variable that holds it, since the key itself is never shown

CURL = r"""url={url}
{sign_up}setup=$(curl -sS -X POST "$url/{player}/rounds"{secret})
printf '%s\n' "$setup"
id=$(printf %s "$setup" | sed -n 's/.*"id":"\([0-9a-f]\{{32\}}\)".*/\1/p')
curl -sS -X PUT "$url/{player}/rounds/$id/result"{secret} \
  -d {result}
"""
CURL_SIGN_UP = rf"""account=$(curl -sS -X POST "$url" -H "Authorization: Bearer ${{{KEY}:?is not set}}")
player=$(printf %s "$account" | cut -d '"' -f 4)
token=$(printf %s "$account" | cut -d '"' -f 8)
"""

PYTHON = """import json{imports}
from urllib.request import Request, urlopen

URL = {url}


def call(method, path, body{secret_parameter}):
    request = Request(URL + path, json.dumps(body).encode(), {headers}method=method)
    with urlopen(request) as reply:
        return json.load(reply)


{sign_up}
setup = call("POST", rounds, {{}}{secret})
print(setup["knobs"], setup["reason"])
result = {result}
print(call("PUT", f"{{rounds}}/{{setup['id']}}/result", result{secret}))
"""
PYTHON_SIGN_UP = f'''account = call("POST", "", {{}}, os.environ["{KEY}"])
rounds, token = f"/{{account['player']}}/rounds", account["token"]'''

JAVASCRIPT = """// Save as first.mjs, and run: node first.mjs
const url = {url};

async function call(method, path, body{secret_parameter}) {{
  const reply = await fetch(url + path, {{ method, {headers}body: JSON.stringify(body) }});
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}}

{sign_up}
const setup = await call("POST", rounds, {{}}{secret});
console.log(setup.knobs, setup.reason);
const result = {result};
console.log(await call("PUT", `${{rounds}}/${{setup.id}}/result`, result{secret}));
"""
JAVASCRIPT_SIGN_UP = f"""const {{ player, token }} = await call("POST", "", {{}}, process.env.{KEY});
const rounds = `/${{player}}/rounds`;"""


def examples(game: Description, address: str, *, has_keys: bool) -> dict[str, str]:
    """By language. `address` is the service's, up to /v1."""
    url = f"{address.rstrip('/')}/v1/games/{quote(game.name)}/players"
    result = json.dumps(_made_up_result(game))

    def keyed(text: str, otherwise: str = "") -> str:
        return text if has_keys else otherwise

    shared = {
        "url": json.dumps(url),
        "result": result,
        "secret": keyed(", token"),
        "secret_parameter": keyed(", secret"),
    }
    return {
        "curl": CURL.format(
            url=shlex.quote(url),
            result=shlex.quote(result),
            sign_up=keyed(CURL_SIGN_UP),
            player=keyed("$player", PLAYER),
            secret=keyed(' -H "Authorization: Bearer $token"'),
        ),
        "Python": PYTHON.format(
            imports=keyed("\nimport os"),
            headers=keyed('{"Authorization": f"Bearer {secret}"}, '),
            sign_up=keyed(PYTHON_SIGN_UP, f'rounds = "/{PLAYER}/rounds"'),
            **shared,
        ),
        "JavaScript": JAVASCRIPT.format(
            headers=keyed("headers: { Authorization: `Bearer ${secret}` }, "),
            sign_up=keyed(JAVASCRIPT_SIGN_UP, f'const rounds = "/{PLAYER}/rounds";'),
            **shared,
        ),
    }


def _made_up_result(game: Description) -> dict[str, object]:
    """With each measure that a goal names. It says that no person played it."""
    measures = dict(game.stated_targets)
    own: dict[str, float] = {name: measures.pop(name) for name in ("duration", "margin") if name in measures}
    result: dict[str, object] = {"duration": 41.5, "outcome": "caught", **own, "origin": "bot"}
    return result | ({"measures": measures} if measures else {})
