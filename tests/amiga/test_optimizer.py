"""Seeded programs that mix blits with loops, branches, calls, batches, flips and CPU stores.

They tempt the optimiser to drop or hoist a write, or a wait, that is needed. `blitc check` runs the
68k code of each beside the model. PROGRAMS=N in the environment runs more.
"""
import os
import random

from support import Case

DATA = '''
bitmap a(96, 24, planes: 2, layout: interleaved)
bitmap b(96, 24, planes: 2, layout: interleaved, buffers: %d)
bitmap c(64, 24, planes: 2)
bitmap dot(16, 4, planes: 2, layout: interleaved) = [(x * y + x) & 3 for y in 0..4 for x in 0..16]
table t: u16[16]
table u: u16[16]
'''
TARGETS = ['a500', 'a500', 'a600', 'a1200', 'a1200_030']


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.routines = []
        self.count = 0
        self.shapes = [self.shape() for _ in range(4)]  # few, so that registers repeat

    def name(self):
        self.count += 1
        return f'v{self.count}'

    def shape(self):
        return self.random.choice([
            '{to}[{x}, {y}] = dot through dot.mask', '{to}[{x}, {y}] = dot through dot.mask',
            '{to}[{x} - 8, {y} - 2] = dot through dot.mask', '{to}[{x}, {y}] ^= dot', '{to} = 0',
            '{to}[16, {y}, 32, 3] = 1', '{to}[{x}, 2, 20, 5] = {y}',
            '{to}[0, 0, 32, 4] = c[16, {y}]',
            '{to}[0, 4, 32, 4] = {to}[0, 0]', '{to}[3, 1, 30, 4] |= a[{x}, {y}]',
            'line({to}, {x}, {y}, 40, 9, color: 3)', 'line({to}, 1, 2, 30, 20, mode: xor)',
            'fill(c.plane(0))', 'words(t) = words(u) ^ $0ff0', 'words(u) = (words(t) >> 4) | {x}',
            'words(t) &= $3f3f',
            '{to}[{far} * 13 - 30, {far} * 2500 - 5000] = dot through dot.mask',
            '{to}[{far} * 32 - 16, 20 - {far} * 9] = dot',
        ])

    def number(self, names, mask):
        name = self.random.choice(names)
        return self.random.choice([f'({name} & {mask})'] * 3 + [
            f'(({name} * 3 + 1) & {mask})', f'(t[{name} & 15] & {mask})', str(mask // 2)])

    def call(self, names, buffers):
        name = self.random.choice(self.routines)
        return '\n'.join(
            f'{name}({self.number(names, 63)}, {self.number(names, 15)}, '
            f'{self.random.choice(buffers)})'
            for _ in range(self.random.choice([1, 1, 3])))

    def statement(self, names, buffers, depth):
        pick = self.random.choice
        kind = pick(['blit'] * 5 + ['store', 'any', 'flip'] + ['call'] * 2 * bool(self.routines) +
                    ['if', 'for', 'for', 'batch'] * (depth > 0))
        if kind == 'blit':
            return pick(self.shapes).format(to=pick(buffers + ['c']), x=self.number(names, 63),
                                            y=self.number(names, 15), far=names[-1])
        if kind == 'store':
            return f'{pick("tu")}[{self.number(names, 15)}] = {pick("tu")}[3] + {pick(names)}'
        if kind == 'any':
            area = f'{pick(buffers)}[{self.number(names, 63)}, 3, 2, 1]'
            names.append(self.name())
            return f'let {names[-1]} = any({area})'
        if kind == 'flip':
            return 'flip(b)' if 'to' not in buffers else 'wait_blitter()'
        if kind == 'call':
            return self.call(names, buffers)
        if kind == 'if':
            otherwise = pick(['', f' else {self.block(names, buffers, depth - 1)}'])
            condition = f'{pick(names)} & {pick([1, 2])}'
            return f'if {condition} {self.block(names, buffers, depth - 1)}{otherwise}'
        if kind == 'batch':
            return f'batch() {self.block(names, buffers, depth - 1)}'
        counter = self.name()
        span = pick(['loop(0..3)', f'0..({pick(names)} & 3)'])
        return f'for {counter} in {span} {self.block(names + [counter] * 2, buffers, depth - 1)}'

    def block(self, names, buffers, depth):
        names = list(names)
        lines = [self.statement(names, buffers, depth) for _ in range(self.random.randint(1, 3))]
        return '{\n' + '\n'.join(lines) + '\n}'

    def text(self):
        text = DATA % self.random.choice([2, 3])
        for depth in (0, 0, 1):
            name = self.name()
            text += (f'blit {name}(x in 0..64, y in 0..16, to like a, batch: true) '
                     f'{self.block(["x", "y"], ["to", "to", "a"], depth)}\n')
            self.routines.append(name)
        text += f'blit whole(x in 0..64, y in 0..16) {self.block(["x", "y"], ["a", "b"], 2)}\n'
        return text + ('copper view { display(b, palette: [0, 1, 2, 3]) }\n'
                       'demo(frames: 3) {\nstart(view)\n'
                       f'every frame {self.block(["frame"], ["a", "b"], 1)}\n}}\n')


class Optimizer(Case):
    def test_random_programs_agree_with_the_model(self):
        first = int(os.environ.get('FIRST_PROGRAM', 0))
        for seed in range(first, first + int(os.environ.get('PROGRAMS', 10))):
            with self.subTest(seed=seed):
                self.write('random.blit', Program(seed).text())
                self.blitc('check', 'random.blit', '--target', TARGETS[seed % len(TARGETS)],
                           '-Wno-frame-overrun')
