"""The map: an empty round hall with four pillars. ViZDoom's own maps script monsters of their own."""

import math
import struct

RADIUS = 1024  # in Doom's units, of which a player is 32 wide
PILLARS = [(x, y) for x in (-256, 256) for y in (-256, 256)]
DAMAGE = {1: 0.4, 2: 0.55, 3: 0.7, 4: 0.85, 5: 1.0}  # by skill: the share of a hit that the player takes


def ring(x, y, radius, corners, turn):
    """A wall faces to its right, so a hall runs clockwise (`turn` -1) and a pillar the other way."""
    angles = (turn * math.tau * corner / corners for corner in range(corners))
    return [(round(x + radius * math.cos(angle)), round(y + radius * math.sin(angle))) for angle in angles]


def text_map():
    """In the Universal Doom Map Format, for which the engine builds the rest."""
    blocks = [
        'namespace="zdoom";',
        "thing {x=0.0; y=0.0; type=1; single=true;}",
        'sector {heightceiling=192; texturefloor="FLOOR0_5"; textureceiling="F_SKY1"; lightlevel=208;}',
    ]
    first = 0
    for corners in [ring(0, 0, RADIUS, 16, -1), *(ring(x, y, 48, 4, 1) for x, y in PILLARS)]:
        for step, (x, y) in enumerate(corners):
            here, ahead = first + step, first + (step + 1) % len(corners)
            blocks += [
                f"vertex {{x={x}.0; y={y}.0;}}",
                'sidedef {sector=0; texturemiddle="STONE2";}',
                f"linedef {{v1={here}; v2={ahead}; sidefront={here}; blocking=true;}}",
            ]
        first += len(corners)
    return "\n".join(blocks)


def map_info():
    """Doom's own skills 2 to 4 differ only in which things a map holds, so the hall defines five."""
    skills = [f'skill s{skill} {{ name="{skill}" damagefactor={share} }}' for skill, share in DAMAGE.items()]
    return "\n".join(["clearskills", *skills, 'map MAP01 "Sparring" { sky1="SKY1" noinfighting }'])


def arrival(kind):
    """An unseen actor that goes to the hall's edge at its own angle, and leaves a monster facing inwards.

    `summon` puts things in front of the player, who cannot be moved in the middle of a round.
    """
    x, y = (f"{0.8 * RADIUS:.0f} * {part}(angle)" for part in ("cos", "sin"))
    return f"""actor Arriving{kind} {{ +NOINTERACTION states {{ Spawn:
        TNT1 A 0 NoDelay A_Warp(AAPTR_DEFAULT, {x}, {y}, 0, 0, WARPF_ABSOLUTEPOSITION | WARPF_NOCHECKPOSITION)
        TNT1 A 0 A_SpawnItemEx("TeleportFog")
        TNT1 A 0 A_SpawnItemEx("{kind}", 0, 0, 0, 0, 0, 0, 180)
        stop
    }} }}"""


def wad(arriving=()):
    """The map as a file: a header, the lumps, and their directory. These kinds of monster can arrive."""
    body, directory = b"", b""
    lumps = {b"MAPINFO": map_info().encode(), b"MAP01": b"", b"TEXTMAP": text_map().encode(), b"ENDMAP": b""}
    if arriving:
        lumps[b"DECORATE"] = "\n".join(map(arrival, arriving)).encode()
    for name, lump in lumps.items():
        directory += struct.pack("<ii8s", 12 + len(body), len(lump), name)
        body += lump
    return struct.pack("<4sii", b"PWAD", len(lumps), 12 + len(body)) + body + directory
