"""The blits, and the blitter's cycles, that common statements take. They must not creep.

A blit takes 4 cycles to start and end (2 with no D), and 2 to 4 a word by its channels.
"""
import json

from support import Case

DATA = '''
    bitmap screen(320, 256, planes: 4, layout: interleaved)
    bitmap back(320, 256, planes: 4, layout: interleaved)
    bitmap deep(320, 256, planes: 5, layout: interleaved)
    bitmap planar(320, 256, planes: 4)
    bitmap one(320, 256, planes: 1)
    bitmap two(320, 256, planes: 1)
    bitmap three(320, 256, planes: 1)
    bitmap bob(32, 32, planes: 4) = [x * y % 16 for y in 0..32 for x in 0..32]
    bitmap frames(84, 10, planes: 4, cell: (21, 10)) = [noise(i, 16) for i in 0..840]
    bitmap tiles(64, 32, planes: 4, cell: (16, 16)) = [noise(i, 16) for i in 0..2048]
    bitmap font(80, 8, planes: 1, cell: (8, 8)) = [noise(i, 2) for i in 0..640]
    table grb: u32[32]
    table colors: u16[32]
    const under = backgrounds(screen, 32, 32)
'''
BOB = 'screen[x, y] = bob through bob.mask'
FRAME = 'screen[x, y] = frames.cell(y & 3) through frames.cell(y & 3).mask'

# The statement, x and y, and for each blit its cycles a word, words and rows.
COSTS = [
    ('planar = 0', 0, 0, [(2, 20, 1024)]),
    ('deep = 0', 0, 0, [(2, 20, 1280)]),
    ('screen = back', 0, 0, [(2, 20, 1024)]),
    ('one = one ^ two & three', 0, 0, [(4, 20, 256)]),
    ('one[3, 5, 50, 20] = 1', 0, 0, [(3, 4, 20)]),
    ('one[3, 5, 300, 200] = 1', 0, 0, [(3, 1, 200), (3, 1, 200), (2, 17, 200)]),
    ('screen = screen[2, 0]', 0, 0, [(2, 1, 1024), (2, 20, 1024), (4, 1, 1024)]),
    ('screen = screen[0, -1]', 0, 0, [(2, 20, 1020)]),
    ('screen[x, y, 32, 32] = back[x, y]', 12, 3, [(4, 3, 128)]),
    (BOB, 33, 4, [(4, 3, 128)]),
    (BOB, -20, 4, [(4, 1, 128)]),
    (BOB, 300, 250, [(4, 2, 24)]),
    (BOB, 33, -5, [(4, 3, 108)]),
    (FRAME, 33, 5, [(4, 3, 40)]),
    (FRAME, -5, 5, [(4, 2, 40)]),
    ('screen[x, y] |= bob', 33, 4, [(3, 3, 128)]),
    ('screen[x & -16, y] = tiles.cell(y & 7)', 32, 5, [(2, 1, 64)]),
    ('text(one, font, "0123456789", x, y, color: 1, first: 48)', 33, 4, [(3, 6, 8)]),
    ('save(under, 0, x, y); restore(under, 0)', 33, 4, [(2, 3, 128)] * 2),
    ('colors = ((words(grb, 2, 4) & $f0f0) >> 4) | (words(grb, 0, 4) & $f0)', 0, 0, [(3, 1, 32)]),
    ('fill(screen)', 0, 0, [(3, 20, 1024)]),
    ('screen[x, y, 1, 1] = 5', 33, 4, []),
]


class Costs(Case):
    def measure(self, statement, x, y):
        self.write('cost.blit', f'{DATA} blit f(x in -40..330, y in -40..270) {{ {statement} }}')
        report = self.blitc('profile', 'cost.blit', '--json', '--call', f'f({x}, {y})')
        routine, = json.loads(report.stdout)['routines']
        return routine['blits'], routine['blitter_cycles']

    def test_statements(self):
        for statement, x, y, blits in COSTS:
            with self.subTest(statement=statement, x=x, y=y):
                cycles = sum(4 + each * words * rows for each, words, rows in blits)
                self.assertEqual(self.measure(statement, x, y), (len(blits), cycles))

    def test_a_collision_is_one_blit_that_writes_nothing(self):
        self.assertEqual(self.measure('result(any(screen[x, y] & bob))', 33, 4),
                         (1, 2 + 2 * 3 * 128))

    def test_a_clipped_line_spends_nothing_outside(self):
        self.assertEqual(self.measure('line(one, x, y, 1000, 100)', -40, 4), (1, 2 + 4 * 320))

    def test_ranges_that_rule_out_clipping_leave_no_test(self):
        self.write('plain.blit', f'{DATA} blit f(x in 0..288, y in 0..=224) {{ {BOB} }}')
        plan = self.blitc('build', 'plain.blit', '-o', 'plain.s', '--dump-ir', 'plan').stdout
        self.assertEqual((plan.count('wait and blit'), plan.count('if (')), (1, 0))
