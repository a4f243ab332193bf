"""The XY-2000 back end. A build that writes BASIC runs both texts beside the model."""
import itertools
import os
import re

from drawn import SCREEN, drawn_sprites, paint_data, row_runs, sprite_program
from random_routines import random_program
from support import Case, read_png

SEEDS = range(int(os.environ.get('BLITC_XY2000_SEEDS', 2)))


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
        _, _, basic = self.build(sprite_program(pixels), '--no-verify')
        self.assertEqual(paint_data(basic), (4, pixels))

    def test_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.assertIn('BASIC', self.build(random_program(seed))[0])

    def test_division_at_the_ends_of_its_range(self):
        self.build(SCREEN + '''
            table ends: i16 = [-32768, -32767, -10, -3, -1, 1, 2, 7, 16384, 32767]
            blit quotient(i in 0..10, j in 0..10) { result(ends[i] / ends[j]) }
            blit rest(i in 0..10, j in 0..10) { result(ends[i] % ends[j]) }
            blit lowest(i in 0..10) { result(ends[i] / -32768 + ends[i] % -32768) }
            blit tens(n in -200..200) { result(n / 10 * 100 + n % -10) }''', '--verify', 'full')

    def test_a_clip_costs_no_calls_where_it_cuts_nothing(self):
        program = sprite_program(drawn_sprites().popitem()[1])
        clipped = program.replace('art.mask', 'art.mask clip [16, 16, 288, 168]')
        calls = [re.search(r'makes (\d+)', self.build(text)[0])[1] for text in (program, clipped)]
        self.assertEqual(calls[0], calls[1])

    def test_text_and_tile_maps(self):
        self.build(SCREEN + '''
            bitmap font(480, 3, planes: 2, cell: (5, 3)) = [noise(i / 3, 3) for i in 0..1440]
            table map: u8 = [3, 0, 2, 1, 1, 3]
            blit score(n in 0..1000) { text(screen, font, [n / 100, n / 10 % 10], 9, 9, first: 0) }
            blit letter(c in 32..128) { text(screen, font, [c], 20, 9, color: 5) }
            blit level() { tilemap(screen[0, 0, 15, 6], font, map, 3) }''')

    def test_a_fill_runs_the_long_way_and_reports_its_share_of_a_frame(self):
        summary, _, _ = self.build(SCREEN + 'blit post() { screen[7, 5, 4, 190] = 3 }')
        self.assertIn('post() makes 4 calls and plots 760 pixels, 10.0% of a frame', summary)

    def test_a_background_is_one_memcopy_with_the_even_pixel_high(self):
        summary, assembly, basic = self.build(
            SCREEN + 'bitmap sky(320, 200, planes: 4) = '
            '[(x + y) & 15 for y in 0..200 for x in 0..320]\n'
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
        self.write('mine.yaml', 'extends: xy2000\nxy2000:\n  assumed:\n'
                   '    slanted_lines: unknown\n'
                   '    line_registers: {x0: A, y0: B, x1: X, y1: Y, color: K}\n'
                   '    spellings: {basic_line: LINE}\n')
        summary, assembly, basic = self.build(
            SCREEN + 'blit slope() { line(screen, 0, 0, 29, 2, color: 6) }',
            '--target', 'mine.yaml')
        self.assertIn('makes 3 calls', summary)
        self.assertIn('LDK #6', assembly)
        self.assertIn(' LINE X+A', basic)
