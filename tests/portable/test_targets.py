"""The same statements draw the same pixels on every target."""
import re

from random_programs import random_program, random_screen_program
from runner import SEEDS, Runner
from support import read_png

REFUSAL = r':(\d+):\d+: error: (?:the PPU|PLINE|this picture)'
ORIGINS = '''
bitmap screen(320, 200, planes: 4, origin: (-160, -100))
bitmap ball(5, 3, planes: 4, origin: (300, 300)) = [x + 5 * y for y in 0..3 for x in 0..5]
bitmap weave(3, 2, planes: 4, origin: (7, 7)) = [1, 2, 3, 4, 5, 6]
blit draw(x in -170..170, y in -110..110) {
    screen = 0
    screen[x, y, 2, 1] = ball[301, 301]
    screen[-160, -100, 9, 4] = tile(weave) clip [-159, -99, 3, 1]
    line(screen, 158, 99, 200, 99, color: 9)
}
'''


class Targets(Runner):
    def test_origin(self):
        pixels = {(160, 100): 6, (161, 100): 7, (1, 1): 5, (2, 1): 6, (3, 1): 4,
                  (318, 199): 9, (319, 199): 9}
        greys = bytes(17 * pixels.get((x, y), 0) for y in range(200) for x in range(320))
        self.write('x.blit', ORIGINS)
        for target in ('portable', 'a500', 'a1200', 'firestorm', 'xy2000'):
            with self.subTest(target):
                self.blitc('run', 'x.blit', '--target', target, '--call', 'draw(0, 0)',
                           '--dump', 'screen=x.png')
                self.assertTrue(read_png(self.folder / 'x.png')[2][::3] == greys)

    def test_random_statements(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.check(random_program(2000 + seed, 25, calculates=False), ['optimized'],
                           ['a500', 'a1200', 'firestorm'])

    def test_random_statements_that_the_xy2000_accepts(self):
        for seed in SEEDS:
            with self.subTest(seed):
                program = random_screen_program(seed, 30)
                self.write('all.blit', program.text)
                done = self.blitc('build', 'all.blit', '--target', 'xy2000', '-o', 'all.bas',
                                  status=None)
                refused = set(map(int, re.findall(REFUSAL, done.stderr)))
                self.assertEqual(len(re.findall(REFUSAL, done.stderr)),
                                 done.stderr.count('error:'), done.stderr)
                self.assertLess(len(refused), 20)
                self.check(program.without_lines(refused), ['optimized'],
                           ['a500', 'firestorm', 'xy2000'])
