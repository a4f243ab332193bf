"""Seeded random declarations compile, prove, and do what the manual says.

BLITC_C2P_COUNT sets how many, and BLITC_SEED the first seed.
"""
import os
import random

from c2p.conversions import FORMATS, Conversion, ConversionCase

COUNT = int(os.environ.get('BLITC_C2P_COUNT', 30))
FIRST_SEED = int(os.environ.get('BLITC_SEED', 0))
TARGETS = ['a500', 'a600', 'a1200', 'a1200_030', 'a4000_040', 'a1200_060']


def scattered(choose, names):
    """The names in their order or shuffled, with unused bits among them."""
    size = choose.choice([size for size in (4, 8, 8, 16, 32) if size >= len(names)][:3])
    if choose.random() < 0.7:
        choose.shuffle(names)
    while len(names) < size:
        names.insert(choose.choice([0, choose.randint(0, len(names))]), '-')
    return ''.join(names)


def random_pixels(choose):
    kind = choose.randrange(6)
    if kind < 4:
        planes = choose.randint(1, 8)
        bits = scattered(choose, [f'p{weight}' for weight in range(planes)]) if kind < 2 else None
        return {'planes': planes, 'bits': bits,
                'format': 'index4' if kind == 2 and planes <= 4 else None,
                'pixel': choose.choice([(1, 1), (1, 1), (2, 1), (2, 2), (1, 2)])}
    mode, weights = choose.choice([('ham6', 4), ('ham8', 6)])
    ham = {'mode': mode, 'pixel': (1, choose.choice([1, 1, 2])),
           'extra': choose.choice(['', '', ', fourth: inexact'])}
    if kind == 4:
        return {**ham, 'format': choose.choice(list(FORMATS))}
    channels = choose.choice(['rgb', 'rgbb', 'grb', 'bgrg'])
    used = range(choose.randrange(weights), weights)
    return {**ham, 'bits': scattered(choose, [f'{c}{w}' for w in used for c in channels])}


def random_order(choose, longest):
    """Most exchange and invert the binary digits of a pixel's place, which merges can undo."""
    digits = list(range(choose.randint(1, longest.bit_length() - 1)))
    if choose.random() < 0.3:
        return choose.sample(range(1 << len(digits)), 1 << len(digits))
    choose.shuffle(digits)
    inverted = choose.choice([0, choose.randrange(1 << len(digits))])
    return [inverted ^ sum((place >> i & 1) << digit for i, digit in enumerate(digits))
            for place in range(1 << len(digits))]


def random_conversion(choose):
    pixels = random_pixels(choose)
    across, down = 4 if 'mode' in pixels else pixels['pixel'][0], pixels['pixel'][1]
    using = choose.choice(['cpu', 'cpu', 'cpu', 'blitter', 'both'])
    order = random_order(choose, (16 if using == 'blitter' else 32) // across) \
        if choose.random() < 0.25 else None
    step = max(16 // across, len(order or []))
    width = step * choose.randint(1 if using == 'blitter' else 2, 9)
    height = choose.choice([1, 2, 3, 8, 21])
    window = None
    if choose.random() < 0.3:
        x, y = 16 * choose.randrange(4), choose.randrange(5)
        # Some have planes further apart than a displacement reaches.
        spare_rows = choose.choice([0, 3, 40000 * 8 // (x + width * across + 32)])
        window = x, y, x + width * across + 16 * choose.randrange(3), y + height * down + spare_rows
    return Conversion(width, height, using=using, order=order, window=window,
                      layout=choose.choice(['planar', 'interleaved']),
                      unused=choose.choice(['zero', 'any']),
                      gap=0 if using == 'blitter' else choose.choice([0, 0, 0, 2, 20]), **pixels)


class Declarations(ConversionCase):
    def test_blits_of_one_word(self):
        conversion = Conversion(16, 1, 8, using='blitter')
        self.build(conversion.source(), 'a500')
        self.run_in_simulator(conversion, 'a500', '--call', 'convert(chunky, screen)')

    def test_seeded_declarations(self):
        for seed in range(FIRST_SEED, FIRST_SEED + COUNT):
            choose = random.Random(seed)
            conversion, target = random_conversion(choose), choose.choice(TARGETS)
            with self.subTest(f'seed {seed} on {target}\n{conversion.source()}'):
                entry = self.build(conversion.source(), target)['convert']
                if conversion.using == 'cpu':
                    self.run_in_unicorn(conversion, target, entry)
                else:
                    self.run_in_simulator(conversion, target, '--call', 'convert(chunky, screen)')
