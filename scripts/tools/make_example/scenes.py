"""Pictures of circles, squares and triangles, with the boxes around them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

LABELS = ("circle", "square", "triangle")
PADDING = (114, 114, 114)

Colour = tuple[int, ...]


@dataclass
class Shape:
    label: int
    left: float
    top: float
    side: float
    colour: Colour

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.left + self.side, self.top + self.side

    def touches(self, other: Shape) -> bool:
        a, b = self.box, other.box
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def drawn(shapes: list[Shape], size: tuple[int, int], above: Colour, below: Colour) -> Image.Image:
    """Draws at twice the size and reduces the result, which smooths the edges."""
    width, height = 2 * size[0], 2 * size[1]
    column = np.linspace(above, below, height).astype(np.uint8)[:, None]
    picture = Image.fromarray(column).resize((width, height), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(picture)
    for shape in shapes:
        left, top, right, bottom = (2 * edge for edge in shape.box)
        if LABELS[shape.label] == "circle":
            pen.ellipse((left, top, right, bottom), shape.colour)
        elif LABELS[shape.label] == "square":
            pen.rectangle((left, top, right, bottom), shape.colour)
        else:
            pen.polygon([(left, bottom), (right, bottom), ((left + right) / 2, top)], shape.colour)
    return picture.reduce(2)


def random_scene(rng: np.random.Generator, side: int) -> tuple[Image.Image, list[Shape]]:
    """Gives a square picture, of which a part may be padding, as the model's settings make it."""

    def colour() -> Colour:
        return tuple(int(byte) for byte in rng.integers(256, size=3))

    width, height = map(int, rng.permutation([side, rng.choice([side, rng.integers(side // 2, side)])]))
    above = colour()
    below = tuple(int(byte) for byte in np.clip(above + rng.integers(-40, 40, 3), 0, 255))
    shapes: list[Shape] = []
    for _ in range(10):
        length = float(np.exp(rng.uniform(np.log(12), np.log(min(width, height) * 0.7))))
        place = rng.uniform(0, width - length), rng.uniform(0, height - length)
        shape = Shape(int(rng.integers(len(LABELS))), *place, length, colour())
        stands_out = np.abs(np.subtract(shape.colour, above)).sum() > 150
        if stands_out and not any(shape.touches(other) for other in shapes):
            shapes.append(shape)
    padded = Image.new("RGB", (side, side), PADDING)
    padded.paste(drawn(shapes, (width, height), above, below))
    return padded, shapes


def showpiece() -> Image.Image:
    """Gives the picture that comes with the example. The model has not seen it."""
    shapes = [
        Shape(0, 40, 48, 132, (232, 93, 78)),
        Shape(1, 226, 40, 88, (52, 120, 214)),
        Shape(2, 296, 160, 156, (42, 160, 106)),
        Shape(2, 52, 228, 96, (142, 92, 200)),
        Shape(0, 190, 222, 72, (240, 160, 30)),
    ]
    return drawn(shapes, (480, 360), (240, 244, 250), (214, 224, 238))
