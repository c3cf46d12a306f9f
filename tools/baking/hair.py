"""Hair: a shell over the scalp, and its paint."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import ndimage
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

from baking import makehuman, studio
from baking.body import Body
from baking.hairstyles import STYLES, Line, Style
from baking.patterns import blend, line, noise, sample, speckle, spot
from baking.strands import REACH, Strands, combing, draw_strands, look_up
from baking.surface import Surface, Texels, from_grid
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length, smoothstep

SKULL_CENTRE = np.array([0, -22, 68])
GREY = (204, 200, 195)
GRID = 61  # points across the map of the scalp


def style_of(body: Body) -> Style:
    return STYLES[body.character.hairstyle]


def _above(style: Style, edge: Line, at: np.ndarray) -> np.ndarray:
    x, y, z = at.T
    x = x - style.parting * style.parted * smoothstep(y, -20, -70)
    return np.interp(np.degrees(np.arctan2(abs(x), SKULL_CENTRE[2] - z)), *edge) - y


def above_hairline(body: Body, points: np.ndarray) -> np.ndarray:
    """Millimetres; negative on bare skin."""
    return _above(style_of(body), style_of(body).hairline, body.on_head(points))


def on_ear(uv: np.ndarray) -> np.ndarray:
    return sample(makehuman.mask("ears", 1024), uv) > 0.5


def ear_vertices(skin: Surface) -> np.ndarray:
    return np.isin(np.arange(len(skin.vertices)), skin.triangles[on_ear(skin.corner_uvs.mean(1))])


def uncovered(body: Body, skin: Surface) -> Surface:
    """Without the scalp that lies well under the hair, and with the ears flat if it hides them."""
    ears = ear_vertices(skin)
    if style_of(body).outline:
        skin = skin.moved(skin.smoothed(skin.vertices, 1.8 * ears, 300))
    else:  # seen from the front, MakeHuman's ears are square; draw the lobes in
        x, y, _ = body.on_head(skin.vertices).T
        low = smoothstep(y, y[ears].max() - 26, y[ears].max() + 4) * ears
        inward = 0.45 * low * (abs(x) - abs(x[ears]).min() - 5).clip(0) * np.sign(x)
        skin = skin.moved(skin.vertices - np.outer(inward, [body.millimetre, 0, 0]))
        skin = skin.moved(skin.smoothed(skin.vertices, low, 7))
    deep = (above_hairline(body, skin.vertices) > 14) & (body.share(skin, "head") > 0.4)
    return skin.touching(~deep | ears)


def inside_outline(style: Style, at: np.ndarray) -> np.ndarray:
    return _above(style, style.outline or style.hairline, at)


def in_metres(body: Body, surface: Surface) -> Surface:
    return surface.moved(surface.vertices * body.millimetre + body.eye * [0, 1, 1])


def _places() -> np.ndarray:
    return np.stack(np.meshgrid(*[np.linspace(-REACH, REACH, GRID)] * 2), -1)


def _on_map(at: np.ndarray) -> np.ndarray:
    rays = unit(at - SKULL_CENTRE)
    return unit(rays[:, ::2]) * np.arccos(-rays[:, 1:2])


@cache
def scalp_map(body: Body) -> np.ndarray:
    """(GRID, GRID, 3) head millimetres. Long hair hangs straight from the skull's widest part."""
    skin = body.skin
    near = (above_hairline(body, skin.vertices) > -22) & (body.share(skin, "head") > 0.3)
    known = body.on_head(skin.vertices[near & ~ear_vertices(skin)]) - SKULL_CENTRE
    known = known[length(known) > 60]  # not the eyes' sockets
    radius = RBFInterpolator(unit(known), length(known), smoothing=1e-3)
    tilt, hanging = length(_places())[..., None].clip(1e-6), 0
    bearing, down = np.insert(_places(), 1, 0, -1) / tilt, np.array([0, 1, 0])
    if style_of(body).outline:
        tilt, hanging = np.minimum(tilt, 1.6), 120 * (tilt - 1.6).clip(0)
    rays = bearing * np.sin(tilt) - np.cos(tilt) * down
    points = rays * radius(rays.reshape(-1, 3)).reshape(tilt.shape)
    return points * (1 - 0.16 * smoothstep(hanging, 30, 150)) + hanging * down + SKULL_CENTRE


@cache
def _strands(body: Body) -> Strands:
    return draw_strands(style_of(body), scalp_map(body), body.random("strands"))


@cache
def sheets(body: Body) -> list[Surface]:
    """In head millimetres, with the map for uvs: the shell and, if it hangs, its inner side."""
    style, crown = style_of(body), body.skin.origins[[int(body.skin.vertices[:, 1].argmin())]]
    grid = from_grid(scalp_map(body), _places(), crown).flipped()
    grid = grid.only((length(grid.corner_uvs) < REACH).all(1))
    scalp = grid.clipped(inside_outline(style, grid.vertices))
    at, edge = scalp.vertices, scalp.edges()[scalp.border()][:, 0]
    inside = KDTree(at[edge]).query(at)[0]
    volume = np.interp(smoothstep(at[:, 1], -15, -80), [0, 1], style.volume)
    if style.combing:
        locks = ndimage.gaussian_filter(_strands(body).lock[::8, ::8], 2)
        volume += style.lumps * look_up(locks / locks.std(), scalp.uvs)
    else:
        volume += style.lumps * (noise(at, 15) + 0.7 * noise(at, 40))
    groove = style.parted * np.exp(-abs(at[:, 0] - style.parting) / 10)
    volume *= 1 - 0.45 * groove * smoothstep(at[:, 2], 110, 60)
    thickness = volume * (1 - np.exp(-inside / style.rise)) - 1.2 * smoothstep(inside, 4, 0)
    thickness += style.bun * spot(at, [0, 12, 160], 36)
    shell = scalp.moved(at + unit(scalp.smoothed(scalp.normals, 1, 3)) * thickness[:, None])
    if not style.outline:
        return [shell]
    return [shell, scalp.moved(at - 1.2 * scalp.normals).touching(at[:, 1] > -15).flipped()]


def make_hair(body: Body) -> list[Surface]:
    return [in_metres(body, sheet) for sheet in sheets(body)]


def thinning(style: Style, at: np.ndarray) -> np.ndarray:
    return np.interp(smoothstep(at[:, 1], 5, -55), [0, 1], style.thinning)


def hair_cover(body: Body, points: np.ndarray) -> np.ndarray:
    """How much of the skin the hair hides, from 0 to 1. Its edge thins to single hairs."""
    at, inside = body.on_head(points), above_hairline(body, points)
    near, cover = abs(inside + 5) < 14, (inside > 0) * 1.0
    at, inside = at[near], inside[near] + 0.6 * noise(at[near], 11)
    combed = style_of(body).combing
    hairs = 3.5 * look_up(_strands(body).hair, _on_map(at)) if combed else speckle(at, 1.1)
    cover[near] = 0.3 * smoothstep(inside, -12, -1) + 0.7 * smoothstep(inside + 1.7 * hairs, -8, 1)
    return cover


def paint_scalp(body: Body, texels: Texels) -> np.ndarray:
    return paint_shell(body, replace(texels, uv=_on_map(body.on_head(texels.position))))


def paint_shell(body: Body, texels: Texels) -> np.ndarray:
    """(n, 4) with gloss."""
    look, style, at = body.character, style_of(body), body.on_head(texels.position)
    bare = thinning(style, at)
    if style.combing:
        depth, hairs, locks = (look_up(each, texels.uv) for each in _strands(body))
        shade = depth**1.25 * np.exp(0.3 * hairs + 0.12 * locks + 0.04 * noise(at, 40))
        # Kajiya and Kay's highlight, shifted a little on every hair.
        flow = combing(style, at)
        flow = unit(np.cross(np.cross(texels.normal, flow), texels.normal))
        flow += (0.16 * hairs + 0.2 * locks)[:, None] * texels.normal
        towards = unit(studio.KEY + studio.CAMERA)
        sheen = line(unit(flow) @ towards, 0.17) * (texels.normal @ towards).clip(0) ** 2
        sheen, gloss = sheen * depth**4 * np.exp(0.8 * hairs), 0.16 * depth**4 * np.exp(hairs)
    else:
        hairs, locks = 0.5 * speckle(at, 1.1), 0.5 * speckle(at, 1.7 * style.strand)
        shade, sheen = np.exp(0.36 * hairs + 0.28 * locks + 0.05 * noise(at, 16)), 0 * hairs
        gloss = 0.07 * np.exp(1.4 * hairs + locks)
    if style.parted:
        off = at[:, 0] - style.parting + 0.4 * noise(at, 9) + 1.2 * hairs
        front = smoothstep(at[:, 2], 90, 20)
        shade *= 1 - 0.25 * line(off, 13) * front
        bare = bare + 0.5 * line(off, 0.9) * front
    greying = (
        look.greying * (1 + 0.3 * smoothstep(at[:, 1], -60, -10)) * (1 + 0.5 * hairs + 0.2 * locks)
    )
    colour = blend(np.tile(look.hair, (len(at), 1)), GREY, greying)
    colour *= shade[:, None] ** (1 - 0.55 * look.greying)  # light gets into the gaps of pale hair
    colour = np.sqrt(colour**2 + np.outer(sheen, np.square(0.55 * np.array(look.hair) + 32)))
    colour = blend(colour, np.multiply(look.skin, 0.8), bare * (1 - 0.7 * hairs))
    return np.column_stack([colour, gloss.clip(0, 1)])


def paint_lining(body: Body, texels: Texels) -> np.ndarray:
    return paint_shell(body, texels) * [1, 1, 1, 0]
