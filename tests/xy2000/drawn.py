"""The sprites of sprites.txt, and how many calls they take. Pixels are {(x, y): colour}."""
import re
from pathlib import Path

SCREEN = 'target xy2000\nbitmap screen(320, 200, format: index4)\n'


def drawn_sprites():
    """{name: pixels}"""
    blocks = (Path(__file__).parent / 'sprites.txt').read_text().split('\n\n')
    return {name: {(x, y): int(cell, 16) for y, row in enumerate(rows)
                   for x, cell in enumerate(row) if cell != '.'}
            for name, *rows in map(str.split, blocks)}


def row_runs(pixels):
    return sum(pixels.get((x - 1, y)) != color for (x, y), color in pixels.items())


def sprite_program(pixels):
    values = [pixels.get((x, y), 0) for y in range(16) for x in range(16)]
    return (f'{SCREEN}bitmap art(16, 16, planes: 4) = {values}\n'
            'blit draw(x in -15..320, y in -15..200) { screen[x, y] = art through art.mask }\n')


def paint_data(basic):
    """The count and pixels of the first picture in the DATA lines, without blitc's simulator."""
    data = ' '.join(re.findall(r'^\d+ DATA (.*)', basic, re.M))
    count, *numbers = map(int, re.findall(r'-?\d+', data))
    pixels = {}
    for x0, y0, x1, y1, color in zip(*[iter(numbers[:5 * count])] * 5):
        steps = max(abs(x1 - x0), abs(y1 - y0), 1)
        for step in range(steps + 1):
            pixels[x0 + (x1 - x0) * step // steps, y0 + (y1 - y0) * step // steps] = color
    return count, pixels
