"""Seeded programs of run-time arithmetic, look-ups, branches, loops and calls.

`blitc check` runs the 68k code of each beside the model. PROGRAMS=N in the environment runs more.
"""
import os
import random
import re

from support import Case

RANGES = ['0..16', '0..256', '-31..320', '-32768..=32767', '1..9', '-8..0', '0..=32767',
          '-200..200']
NUMBERS = [0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 15, 16, 40, 127, 128, 160, 255, 256, 1000, 4096, 32767,
           -1, -2, -3, -8, -16, -128, -129, -32768]
TARGETS = ['a500', 'a500', 'a1200']
TYPES = ['u8', 'i8', 'u16', 'i16', 'u32', 'i32']


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.routines = []
        self.count = 0
        self.slot = 0

    def name(self):
        self.count += 1
        return f'v{self.count}'

    def leaf(self, names):
        if self.random.random() < 0.8:
            return self.random.choice(names)
        return f'({self.random.choice(names)} & {self.random.choice([3, 7, 15, 60, 255])})'

    def expression(self, names, depth):
        pick = self.random.choice
        if depth <= 0:
            return self.leaf(names)
        a, b, c = (self.expression(names, depth - pick([1, 1, 2, 3])) for _ in range(3))
        number = pick(NUMBERS)
        either = pick([b, b, f'({number})'])
        compare = pick(['==', '!=', '<', '<=', '>', '>='])
        return '(' + pick([
            f'{a} {pick("+-*&|^")} {either}', f'{a} {pick("+-*&|^")} {either}',
            f'({number}) - {a}', f'{a} * ({number})', f'{pick("-~!")}{a}',
            f'{a} {pick("/%")} ({number or 3})', f'{a} {pick("/%")} ({b} | 1)',
            f'({a} & {pick([255, 4095, 32767])}) {pick("/%")} {self.random.randrange(3, 999)}',
            f'{a} {pick(["<<", ">>"])} {self.random.randrange(16)}',
            f'{a} {pick(["<<", ">>"])} ({b} & 15)', f'{a} {compare} {either}',
            f'({number}) {compare} {a}', f'{a} {pick(["&&", "||"])} {b}',
            f'({a} {compare} {either}) ? {c} : {pick([a, b, number])}', f'{a} ? {either} : {c}',
            f'{b} != 0 ? {a} / {b} : {c}', f'{pick(["min", "max"])}({a}, {either})', f'abs({a})',
            f'fixed_{pick(TYPES)}[{a} & 31]', f'free_{pick(TYPES)}[({a} & 15) + 3]',
        ]) + ')'

    def multiple(self, counter, names):
        """What the optimiser turns into a pointer or a number that steps along, if it can."""
        pick = self.random.choice
        term = pick([counter, f'({counter} * {pick([2, 3, 6, 16, 40, 1000, 9000, -4])})',
                     f'({counter} << {pick([1, 4, 13])})'])
        term = pick([term, f'({term} + {pick([1, 7, 16, -3, 32760])})',
                     f'({term} - {pick(names)})'])
        return pick([term, term, f'({term} >> {pick([1, 3, 4])})', f'({term} * 5)'])

    def stepping_loop(self, names):
        pick = self.random.choice
        counter, index = self.name(), self.name()
        step, first = pick([(1, 0), (1, 5), (2, 1), (3, 0), (-1, 20), (-2, 31)])
        element = f'free_{pick(TYPES)}[{index}]'
        value = pick([self.multiple(counter, names), self.leaf(names), '1', '200'])
        change = pick([f'{element} {pick("+-&|^")} {value}', f'{value} + {element}',
                       f'{pick("-~")}{element}', f'fixed_{pick(TYPES)}[{index}]', value])
        body = f'{element} = {change}'
        body = pick([body, f'if {self.multiple(counter, names)} > 9 {{ {body} }}',
                     f'if {index} < 20 {{ free_u8[{index} + 12] = {value} }}; {body}'])
        span = pick(['loop(0..5)', f'({pick(names)} & 1)..({pick(names)} & 7)'])
        return f'for {counter} in {span} {{\nlet {index} = {counter} * {step} + {first}\n{body}\n}}'

    def call(self, names):
        name, count = self.random.choice(self.routines)
        arguments = (self.random.choice([self.expression(names, 1)] * 4 + ['5'])
                     for _ in range(count))
        return f'{name}({", ".join(arguments)})'

    def statement(self, names, depth):
        pick, value = self.random.choice, self.expression(names, self.random.randrange(4))
        kind = pick(['let', 'let', 'out', 'out', 'store', 'call'] +
                    ['if', 'for', 'step'] * (depth > 0))
        if kind == 'let' or (kind == 'call' and self.routines):
            value = value if kind == 'let' else self.call(names)
            names.append(self.name())
            return f'let {names[-1]} = {value}'
        if kind == 'store':
            return f'free_{pick(TYPES)}[{self.expression(names, 1)} & 31] = {value}'
        if kind == 'step':
            return self.stepping_loop(names)
        if kind == 'if':
            otherwise = pick(['', f' else {self.block(names, depth - 1)}'])
            return f'if {value} {self.block(names, depth - 1)}{otherwise}'
        if kind == 'for':
            counter = self.name()
            first = pick(['0', '-2', f'({self.leaf(names)} & 1)'])
            body = self.block(names + [counter] * 3, depth - 1,
                              f'out[{counter} * 3 + 250] = {value}')
            return f'for {counter} in {first}..({self.leaf(names)} & 3) {body}'
        self.slot += 1
        return f'out[{self.slot % 240}] = {value}'

    def block(self, names, depth, *last, length=3):
        names = list(names)
        lines = [self.statement(names, depth) for _ in range(self.random.randint(1, length))]
        return '{\n' + '\n'.join(lines + list(last)) + '\n}'

    def routine(self, is_called):
        name = self.name()
        names = [self.name() for _ in range(self.random.choice([1, 2, 2, 3, 8]))]
        parameters = ', '.join(
            f'{one} in {RANGES[3] if is_called else self.random.choice(RANGES)}' for one in names)
        lines = [self.statement(names, 2) for _ in range(self.random.choice([1, 3, 6, 30]))]
        count = parameters.count(' in ')
        text = '\n'.join(lines + [f'result({" ^ ".join(names)})'])
        if is_called:
            self.routines.append((name, count))
        return f'blit {name}({parameters}) {{\n{text}\n}}\n'

    def text(self):
        text = 'table out: i16[280]\n'
        for kind in TYPES:
            low = -128 if kind[0] == 'i' else 0
            scale = {'8': 1, '6': 200, '2': 70001}[kind[-1]]
            values = [(low + self.random.randrange(256)) * scale for _ in range(32)]
            text += f'table fixed_{kind}: {kind} = {values}\ntable free_{kind}: {kind}[32]\n'
        return text + ''.join(self.routine(is_called=i < 2) for i in range(6))


class Arithmetic(Case):
    def test_random_programs_agree_with_the_model(self):
        first = int(os.environ.get('FIRST_PROGRAM', 0))
        count, refused = int(os.environ.get('PROGRAMS', 12)), 0
        for seed in range(first, first + count):
            with self.subTest(seed=seed):
                self.write('random.blit', Program(seed).text())
                done = self.blitc('check', 'random.blit', '--target', TARGETS[seed % 3],
                                  status=None)
                if re.search(r'error: -?\d+ (is outside the range|does not fit)', done.stderr):
                    refused += 1  # a part that came out constant has 64 bits
                else:
                    self.assertEqual(done.returncode, 0, done.stderr)
        self.assertLessEqual(refused, count // 3)

    def test_more_values_than_registers_inside_a_loop(self):
        lets = ''.join(f'let v{i} = t[{i}] + x\n' for i in range(40))
        uses = ''.join(f't[(j + {i}) & 63] = v{i} * v{39 - i} + k\n' for i in range(40))
        self.write('crowd.blit', 'table t: i16[64]\nblit f(x in 0..4) {\n'
                   f'{lets}for j in 0..x {{ for k in 0..x {{\n{uses}}} }} }}\n')
        self.blitc('build', 'crowd.blit', '-o', 'crowd.s')
        self.assertRegex(self.read('crowd.s').decode(), r'lea\t-\d+\(sp\),sp')

    def test_branches_and_calls_beyond_32_kilobytes(self):
        self.write('far.blit', '''
            table t: i16[4096]
            blit near(x in 0..3) { for i in 0..8 { t[i + x] = t[i] * x } }
            blit f(x in 0..3) {
                for j in 0..x {
                    if j != 1 { for i in 0..2400 { t[i + 8] = t[i + 9] + j } }
                }
                near(x)
            }''')
        self.blitc('build', 'far.blit', '-o', 'far.s')
        self.assertRegex(self.read('far.s').decode(), r'(?s)\tjmp\t\.l.*\t(jsr|jmp)\tnear')
