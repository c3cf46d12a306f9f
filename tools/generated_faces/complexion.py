"""Paint a random person: skin, lips, brows, beard, hair, make-up and lines."""

import numpy as np
from baking.patterns import blend, spot
from baking.wrinkles import wrinkle_lines

from generated_faces.template import Template
from signreenactor.motion.curves import smoothstep

SKINS = np.array([[70, 46, 38], [128, 84, 60], [190, 136, 102], [226, 176, 150], [238, 200, 186]])
HAIRS = np.array([[20, 17, 16], [56, 38, 28], [104, 72, 46], [186, 150, 100], [150, 76, 40]])
GREY = np.array([190, 188, 184])


def paint(
    template: Template, random: np.random.Generator, male: float, old: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The texture, and the colours of the skin and the hair."""
    uniform, masks = random.uniform, template.masks
    fine, medium, coarse = (random.permutation(n) * random.choice([-1, 1]) for n in template.noises)
    tone = 4 * random.beta(1.4, 0.9)
    skin = np.array([np.interp(tone, range(5), c) for c in SKINS.T]) * uniform(0.95, 1.05, 3)
    hair = HAIRS[random.integers(5 if tone > 2.3 else 2)] * uniform(0.7, 1.2)
    hair = hair + (GREY - hair) * np.clip(uniform(-0.6, 0.5) + old - 0.2, 0, 1)
    at = template.texels + uniform(0.3, 1.6) * coarse[:3].T
    half, down = np.column_stack([abs(at[:, 0]), at[:, 1]]), at[:, 1] - template.mouth_height
    front = smoothstep(at[:, 2], 50, 25)

    mottle = uniform(0, 0.03) * fine[0] + uniform(0, 0.025) * medium[0] + 0.025 * coarse[3]
    colour = np.outer(1 + mottle, skin)
    flush = uniform(0, 1) * spot(half, [42, 32], 24) + uniform(0, 0.3) * (coarse[4] + medium[1] / 2)
    colour = blend(colour, colour * [1, 0.82, 0.83], flush)
    sockets = uniform(0, 1) * spot(half, [29, -7], [20, 8]) + uniform(0, 0.9) * spot(
        half, [27, 10], [17, 6]
    )
    colour = blend(colour, colour * uniform(0.55, 0.9) * [1, 0.95, 0.97], sockets * front)
    colour = _beard(colour, half, down, at[:, 2], hair, fine[1] + medium[2], male, random)

    # Lips come thinner and fuller than the mesh's own.
    seam = abs(template.texels[:, 1] - template.mouth_height - 0.7) + 0.006 * half[:, 0] ** 2
    edge = uniform(5.5, 14)
    lips = smoothstep(masks["lips"], 0.15, 0.85) * smoothstep(seam, edge + 2, edge - 2)
    lipstick = random.random() < 0.3 * (1 - male)
    tint = (
        uniform([0.55, 0.2, 0.3], [0.95, 0.5, 0.6])
        if lipstick
        else np.array([0.9, 0.66, 0.72]) ** uniform(0.3, 1.4)
    )
    lower = 1 + uniform(0, 0.45 if tone < 2 else 0.1) * smoothstep(down, 0, 3)[:, None] * [
        1,
        0.8,
        0.9,
    ]
    colour = blend(colour, skin * tint * lower * (1 + 0.03 * fine[2, :, None]), lips)
    colour = blend(colour, np.array([104, 40, 44]) * uniform(0.3, 1.3), masks["inside-mouth"])
    liner = uniform(2, 3 + 2.5 * (1 - male))
    lashes = smoothstep(masks["off eye"], liner, 1.2) * smoothstep(abs(at[:, 1]), 10, 5)
    lashes *= smoothstep(half[:, 0], 15, 21) * (
        uniform(0, 0.6) + uniform(0.2, 0.6) * smoothstep(at[:, 1], 2, -1)
    )
    colour = blend(colour, (24, 18, 18), lashes)
    brows = _brows(half, male, random) * (1 + uniform(0.05, 0.3) * fine[3]) * front
    colour = blend(colour, np.minimum(hair * uniform(0.5, 1), skin * 0.8), brows)

    # Lines that stay on a resting face are part of the person, not an expression.
    lines = wrinkle_lines(
        at * [uniform(0.85, 1.15), 1, 1] + [0, random.normal(0, 1.5), 0], template.mouth_height
    )
    lasting = {name: random.beta(0.6 + 2 * old, 3.5) * (name != "hollow") for name in lines}
    lasting["fold"] += uniform(0, 0.5)
    colour *= 1 - front[:, None] * sum(lasting[n] * line for n, line in lines.items())[:, None]
    creases = sum(uniform(0.15, 1.2 + 0.6 * old) * line for line in lines.values())

    cover = masks["hairline"] + uniform(-22, 14) + uniform(0, 7) * coarse[5] + fine[4]
    if random.random() < 0.2:  # a fringe
        cover = np.maximum(
            cover,
            -uniform(14, 40)
            - at[:, 1]
            + random.normal(0, 0.25) * at[:, 0]
            + 3 * np.sin(at[:, 0] * uniform(0.3, 1) + coarse[5]),
        )
    cover = smoothstep(cover, -4, 4) * (1 - masks["ears"]) * (random.random() > 0.15 * male)
    colour = blend(colour, np.outer(np.exp(0.15 * (fine[5] + medium[3])), hair), cover)
    gloss = (
        uniform(0.1, 0.7) * (1 + 0.25 * medium[4] + uniform(0, 1) * lips) * (1 - brows.clip(0, 1))
    )
    texels = np.column_stack([colour, 255 * gloss * (1 - cover), 255 * creases * (1 - cover)])

    texture = template.mesh.texture.astype(np.float32)
    dark = smoothstep(texture[..., 1:2], 110, 80)  # the irises and lashes
    iris = np.array([[0.5, 0.4, 0.45], [1, 0.8, 0.7], [1.1, 1.6, 2.7]])[
        random.integers(3 if tone > 2.3 else 2)
    ]
    texture[..., :3] *= dark * iris + (1 - dark) * uniform(0.8, 1.05) * [
        1,
        uniform(0.92, 1.06),
        uniform(0.85, 1.06),
    ]
    texture[template.spread >= 0] = texels[template.spread[template.spread >= 0]]
    return texture.clip(0, 255).astype(np.uint8), skin, hair


def _brows(half: np.ndarray, male: float, random: np.random.Generator) -> np.ndarray:
    start, end = random.uniform(7, 15), random.uniform(48, 59)
    along = (half[:, 0] - start) / (end - start)
    peak, arch = random.uniform(0.45, 0.7), random.uniform(0.5, 6.5 - 2 * male)
    height = random.normal(15.2 - 2 * male, 1.5)
    middle = height + np.interp(
        along, [0, peak / 2, peak, 1], [0, 0.7 * arch, arch, random.uniform(-4, 1)]
    )
    thickness = random.uniform(2.2, 4.5 + 2 * male) * np.interp(
        along, [0, 0.15, 0.6, 1], [0.8, 1, 0.85, 0.35]
    )
    inside = smoothstep(abs(half[:, 1] + middle) - thickness, random.uniform(0.7, 2), -1.5)
    return (
        random.beta(3, 1.3) * inside * smoothstep(along, -0.1, 0.1) * smoothstep(along, 1.08, 0.88)
    )


def _beard(
    colour: np.ndarray,
    half: np.ndarray,
    down: np.ndarray,
    depth: np.ndarray,
    hair: np.ndarray,
    grain: np.ndarray,
    male: float,
    random: np.random.Generator,
) -> np.ndarray:
    if random.random() > 0.75 * male:
        return colour
    across, droop = half[:, 0], random.uniform(0.004, 0.014)
    arched = down - droop * across**2
    moustache = (
        smoothstep(arched, -21, -15) * smoothstep(arched, -1, -7) * smoothstep(across, 36, 27)
    )
    chin = smoothstep(down, 10, random.uniform(14, 28)) * smoothstep(across, 34, 20)
    ring = spot(np.column_stack([across, down]), [29, 8], [6, 16])
    cheeks = smoothstep(down + random.uniform(0.3, 1) * (across - 30).clip(0), -12, 4)
    cheeks *= smoothstep(across, 20, 32) * smoothstep(depth, 70, 50)
    styles = [moustache, chin, moustache + chin + ring, *[moustache + chin + cheeks] * 3]
    cover = styles[random.integers(len(styles))].clip(0, 1) * smoothstep(
        down + 0.35 * depth, 70, 48
    )
    greying = np.clip(random.uniform(-2, 1) * (1 + 0.5 * grain), 0, 1)
    bristles = blend(np.tile(hair, (len(down), 1)), GREY, greying * smoothstep(down, -15, 25))
    return blend(colour, bristles, random.uniform(0.15, 1.1) * cover * (1 + 0.15 * grain))
