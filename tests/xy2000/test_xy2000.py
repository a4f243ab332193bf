"""The XY-2000 back end. A build that writes BASIC runs both texts beside the model."""
import itertools
import os
import random
import re
from pathlib import Path

from support import Case, read_png

SCREEN = 'target xy2000\nbitmap screen(320, 200, format: index4)\n'
SEEDS = range(int(os.environ.get('BLITC_XY2000_SEEDS', 2)))


def drawn_sprites():
    """{name: {(x, y): colour}}"""
    blocks = [block.split() for block in (Path(__file__).parent / 'sprites.txt').read_text().split('\n\n')]
    return {name: {(x, y): int(cell, 16) for y, row in enumerate(rows) for x, cell in enumerate(row)
                   if cell != '.'} for name, *rows in blocks}


def row_runs(pixels):
    return sum(pixels.get((x - 1, y)) != color for (x, y), color in pixels.items())


def sprite_program(pixels):
    values = [pixels.get((x, y), 0) for y in range(16) for x in range(16)]
    return (f'{SCREEN}bitmap art(16, 16, planes: 4) = {values}\n'
            'blit draw(x in -15..320, y in -15..200) { screen[x, y] = art through art.mask }\n')


def paint_data(basic):
    """Draws the first picture in the DATA lines, with no help from blitc's simulator."""
    count, *numbers = map(int, re.findall(r'-?\d+', ' '.join(re.findall(r'^\d+ DATA (.*)', basic, re.M))))
    pixels = {}
    for x0, y0, x1, y1, color in zip(*[iter(numbers[:5 * count])] * 5):
        steps = max(abs(x1 - x0), abs(y1 - y0), 1)
        for step in range(steps + 1):
            pixels[x0 + (x1 - x0) * step // steps, y0 + (y1 - y0) * step // steps] = color
    return count, pixels


class RandomRoutine:
    def __init__(self, generator):
        self.random = generator
        self.parameters = []

    def pick(self, *choices):
        return self.random.choice(choices)

    def integer(self, low, high, share=0.6):
        if self.random.random() > share or len(self.parameters) == 5:
            return str(self.random.randint(low, high))
        self.parameters.append(f'p{len(self.parameters)} in {low}..={high}')
        return f'p{len(self.parameters) - 1}'

    def place(self):
        if self.random.random() < 0.2:
            return f'{self.integer(-32768, 32767)}, {self.integer(-20, 210)}'
        return f'{self.integer(-20, 330)}, {self.integer(-20, 210)}'

    def arithmetic(self, depth):
        if depth == 0:
            return self.pick('a', 'b', str(self.random.randint(1, 11)))
        a, b = self.arithmetic(depth - 1), self.arithmetic(depth - 1)
        signs = ['+', '-', '*', '&', '|', '^', '<', '<=', '>', '>=', '==', '!=', '&&', '||']
        return '(%s)' % self.pick(*(f'{a} {sign} {b}' for sign in signs), f'-{a}', f'~{a}', f'!{a}',
                                  f'abs({a})', f'min({a}, {b})', f'max({a}, {b})', f'{a} >> 3',
                                  f'{a} << 1', f'({a} & 255) / 4', f'({a} & 255) % 8', f'{a} ? {b} : b')

    def statement(self):
        fixed = f'{self.random.randint(-9, 315)}, {self.random.randint(-9, 195)}'
        return self.pick(
            lambda: f'screen[{self.place()}] = art through art.mask',
            lambda: f'screen[{self.place()}] = dots ? {self.integer(0, 15)} : old',
            lambda: f'screen[{self.place()}, 4, 4] = art[{self.integer(-1, 2)} * 4, 1] ^ {self.integer(0, 1)}',
            lambda: f'screen[{self.integer(-9, 330)}, 7, 5, 3] = tile(dots)',
            lambda: f'screen[{self.integer(0, 20)}, 3] = art clip [6, 5, 11, 90]',
            lambda: f'screen[{fixed}] |= art.plane(1) ? 15 : 0',
            lambda: f'screen[{self.place()}, {self.integer(0, 40)}, {self.integer(-1, 40, 1)}] = {self.integer(0, 15)}',
            lambda: f'screen[{self.place()}, 90, 30] = 3 clip [{fixed}, {self.integer(0, 99)}, 50]',
            lambda: f'line(screen, {self.integer(-50, 400)}, {self.integer(-50, 250)}, {fixed}, color: {self.integer(0, 15)})',
            lambda: f'line(screen[20, 10, 200, 150], {fixed}, 100, 80, pattern: $f3c8)',
            lambda: f'screen[0, {self.random.randint(-9, 9)}, 320, 30] = screen[0, {self.random.randint(-9, 9)}]',
            lambda: 'spare = screen[0, 190, 320, 20]; screen[0, 5] = spare',
            lambda: f'for i in 0..{self.integer(0, 3, 1)} {{ if i != 1 {{ dot(i, 2) }} else {{ dot(9, i) }} }}',
        )()


def random_program(seed):
    generator = random.Random(seed)
    text = SCREEN + f'''bitmap spare(320, 20, planes: 4)
        bitmap art(9, 7, format: index4) = [noise(i / 2, 4, seed: {seed}) * 5 for i in 0..63]
        bitmap dots(4, 4, planes: 1) = [noise(i, 2, seed: {seed}) for i in 0..16]
        blit dot(x in 0..10, y in 0..10) {{ screen[x, y, 1, 1] = 9 }}
        '''
    for index in range(12):
        routine = RandomRoutine(generator)
        statement = routine.statement()
        text += f'blit draw{index}({", ".join(routine.parameters)}) {{ {statement} }}\n'
    for index in range(4):
        text += (f'blit sum{index}(a in -32768..=32767, b in -9..=9) '
                 f'{{ result({RandomRoutine(generator).arithmetic(3)}) }}\n')
    return text


class Xy2000(Case):
    def build(self, text, *flags):
        self.write('x.blit', text)
        done = self.blitc('build', 'x.blit', '-o', 'x.s', '-o', 'x.bas', *flags)
        return done.stdout + done.stderr, self.read('x.s').decode(), self.read('x.bas').decode()

    def test_sprites_take_under_half_a_call_a_pixel_and_beat_rows(self):
        for name, pixels in drawn_sprites().items():
            with self.subTest(name):
                _, assembly, basic = self.build(sprite_program(pixels), '--no-verify')
                calls, painted = paint_data(basic)
                self.assertEqual(painted, pixels)
                self.assertEqual(len(re.findall(r'^ +P(PIXEL|LINE)$', assembly, re.M)), calls)
                self.assertLessEqual(2 * calls, len(pixels))
                self.assertLess(calls, row_runs(pixels))

    def test_overdraw_joins_runs(self):
        pixels = {(x, 0): color for x, color in enumerate([1, 2, 3, 2, 1, 4, 1])}
        self.assertEqual(paint_data(self.build(sprite_program(pixels), '--no-verify')[2]), (4, pixels))

    def test_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.assertIn('BASIC', self.build(random_program(seed))[0])

    def test_a_fill_runs_the_long_way_and_reports_its_share_of_a_frame(self):
        summary, _, _ = self.build(SCREEN + 'blit post() { screen[7, 5, 4, 190] = 3 }')
        self.assertIn('post() makes 4 calls and plots 760 pixels, 10.0% of a frame', summary)

    def test_a_background_is_one_memcopy_with_the_even_pixel_high(self):
        summary, assembly, basic = self.build(
            SCREEN + 'bitmap sky(320, 200, planes: 4) = [(x + y) & 15 for y in 0..200 for x in 0..320]\n'
            'blit restore() { screen = sky }')
        self.assertIn('restore() makes 1 call ', summary)
        self.assertEqual((assembly.count('MEMCOPY'), basic.count('MEMCOPY')), (1, 1))
        self.blitc('run', 'x.blit', '--call', 'restore()', '--dump', 'screen=x.bin', '-o', 'x.png')
        self.assertEqual(self.read('x.bin')[:3], b'\x01\x23\x45')
        width, height, colors = read_png(self.folder / 'x.png')
        self.assertEqual((width, height, colors[3:6]), (320, 200, b'\x11\x11\x11'))

    def test_pixels_by_interrupt(self):
        program = sprite_program({(x, y): 5 for x, y in itertools.product((0, 7), (0, 9))})
        _, assembly, _ = self.build(program, '--target', 'xy2000_int')
        self.assertEqual(assembly.count('LDA $0100\n    INT $03\n'), 4)
        self.assertNotIn('PPIXEL', assembly)

    def test_a_profile_corrects_the_assumptions(self):
        self.write('mine.yaml', 'extends: xy2000\nxy2000:\n  assumed:\n    slanted_lines: unknown\n'
                   '    line_registers: {x0: A, y0: B, x1: X, y1: Y, color: K}\n'
                   '    spellings: {basic_line: LINE}\n')
        summary, assembly, basic = self.build(SCREEN + 'blit slope() { line(screen, 0, 0, 29, 2, color: 6) }',
                                              '--target', 'mine.yaml')
        self.assertIn('makes 3 calls', summary)
        self.assertIn('LDK #6', assembly)
        self.assertIn(' LINE X+A', basic)
