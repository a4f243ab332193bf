"""Seeded random programs over everything that the blitter back end draws.

Every routine has a destination of its own, so that the memory left by `everything()` shows the
result of each statement.
"""
import random
from dataclasses import dataclass

EXTREMES = (-32768, -32767, -16384, 16384, 32766, 32767)


@dataclass
class Bitmap:
    name: str
    width: int
    height: int
    depth: int
    format: str = ''
    is_constant: bool = False


class Program:
    def __init__(self, seed, target):
        self.random = random.Random(seed)
        self.target = target
        self.lines = [f'target {target}']
        self.calls = []
        self.noisy = []  # the buffers that start as noise
        self.statements = 0
        self.count = 0
        self.parameters = None  # None where all must be constant
        self.sources = [self.bitmap(90, 20) for _ in range(5)]
        self.sources += [self.bitmap(70, 14, is_constant=True) for _ in range(4)]
        self.sources += [self.bitmap(9, 5), self.bitmap(20, 4, is_constant=True)]
        self.chunky = [self.bitmap(20, 6, format=name) for name in ('index4', 'index8', 'rgb565')]
        self.wide = self.bitmap(1300, 4, least_width=1100)
        self.cell = self.random.choice((8, 12, 16, 24)), self.random.randint(2, 6)
        self.lines += [
            f'bitmap sheet({self.cell[0] * 3}, {self.cell[1] * 2}, planes: 2, cell: {self.cell}) = '
            f'[noise(i, 4, seed: {seed}) for i in 0..{self.cell[0] * self.cell[1] * 6}]',
            f'table numbers: i16 = {[self.random.randint(-20, 70) for _ in range(8)]}',
            f'table fixed: u16 = {[self.random.getrandbits(16) for _ in range(40)]}']
        self.table_source = self.table()

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, stem):
        self.count += 1
        return f'{stem}_{self.count}'

    def bitmap(self, width, height, least_width=1, least_height=1, format='', is_constant=False):
        pick = self.random
        width = pick.randint(max(least_width, width // 3), width)
        width = (width + 15) // 16 * 16 if self.chance(0.5) else width
        height = pick.randint(max(least_height, height // 3), height)
        depth = {'index2': 2, 'index4': 4, 'index8': 8, 'rgb565': 16, 'rgba8888': 32}.get(
            format, pick.choice((1, 1, 2, 3, 3, 4)))
        shape = f'format: {format}' if format else \
            f'planes: {depth}, layout: {pick.choice(("planar", "interleaved"))}'
        bitmap = Bitmap(self.name('picture'), width, height, depth, format, is_constant)
        pixels = f' = [noise(i, {1 << depth}, seed: {self.count}) for i in 0..{width * height}]'
        self.lines.append(f'bitmap {bitmap.name}({width}, {height}, {shape})' + pixels * is_constant)
        self.noisy += [bitmap.name] * (not is_constant)
        return bitmap

    def table(self):
        name = self.name('column')
        self.lines.append(f'table {name}: u16[40]')
        self.noisy.append(name)
        return name

    def integer(self, low, high, is_wild=False):
        """A constant, or a run-time value, that lies about low..=high."""
        pick = self.random
        if self.parameters is None or len(self.parameters) >= 5 or self.chance(0.45):
            return str(pick.choice(EXTREMES) if is_wild and self.chance(0.01) else pick.randint(low, high))
        if self.parameters and self.chance(0.2):
            return f'({pick.choice(self.parameters)[0]} + {pick.choice((0, 0, 3, 16, -5))})'
        name, value = f'p{len(self.parameters)}', pick.randint(low, high)
        if is_wild and self.chance(0.1):
            low, high = -32768, 32767
        elif self.chance(0.3):
            low, high = pick.randint(low, value), pick.randint(value, high)
        self.parameters.append((name, low, high, value))
        return pick.choice([name] * 8 + [f'({name} & -16)', f'({name} & -8)', f'numbers[{name} & 7]'])

    def position(self, bitmap, size):
        if self.chance(0.55):
            limits = [(0, max(0, whole - part)) for whole, part in zip((bitmap.width, bitmap.height), size)]
        else:
            limits = [(-part, whole) for whole, part in zip((bitmap.width, bitmap.height), size)]
        x, y = (self.integer(low, high, low < 0) for low, high in limits)
        return ('0' if self.chance(0.15) else x), y

    def surface(self, bitmap):
        if bitmap.is_constant and self.chance(0.25):
            return f'{bitmap.name}.mask'
        if not bitmap.format and self.chance(0.2):
            return f'{bitmap.name}.plane({self.random.randrange(bitmap.depth)})'
        return bitmap.name

    def source(self, into, size, place):
        pick = self.random
        others = [self.wide] if size[0] > 200 else self.sources
        if into.format or self.chance(0.01):
            others = [other for other in self.chunky if other.format == into.format] * 20 + \
                others[:1] + self.chunky
        bitmap = into if self.chance(0.2) else pick.choice(others)
        if place and self.chance(0.12):
            bitmap = pick.choice(self.sources + [bitmap])
            width, height = pick.randint(1, min(bitmap.width, 24)), pick.randint(1, min(bitmap.height, 5))
            x, y = pick.randint(0, bitmap.width - width), pick.randint(0, bitmap.height - height)
            return f'tile({self.surface(bitmap)}[{x}, {y}, {width}, {height}])'
        if place and self.chance(0.4 if bitmap is into else 0.1):
            x = f'{place[0]} + {pick.choice((0, pick.randint(-5, 5), pick.randint(-40, 40)))}'
            y = f'{place[1]} + {pick.choice((0, 0, 0, -1, 1, 2))}'
            if any(abs(eval(text)) > 32767 for text in (x, y) if 'p' not in text):
                x, y = place
        else:
            x, y = (0, 0) if self.chance(0.3) else self.position(bitmap, size)
        return f'{self.surface(bitmap)}[{x}, {y}]'

    def expression(self, leaf, depth, shift_limit=3):
        pick = self.random
        if depth == 0:
            return leaf()
        def operand():
            return self.expression(leaf, pick.randrange(depth), shift_limit)
        form = pick.randrange(8)
        if form == 0:
            return f'~{operand()}'
        if form == 1:
            return f'(({leaf(True)} & 1) ? {operand()} : {operand()})'
        if form == 2:
            return f'({leaf(True)} {pick.choice(("<<", ">>"))} {pick.randint(1, shift_limit)})'
        return f'({operand()} {pick.choice("&|^")} {operand()})'

    def size(self, bitmap):
        pick = self.random
        width = pick.randint(1000 if bitmap.width > 1000 else 1, bitmap.width)
        height = pick.randint(1020 if bitmap.height > 1024 else 1, bitmap.height)
        return ((width + 15) // 16 * 16 if self.chance(0.3) else width), height

    def length(self, length):
        """The length itself, or a parameter that may also be shorter, or empty."""
        if self.parameters is None or len(self.parameters) >= 5 or self.chance(0.8):
            return str(length)
        low, high = (-32768, 32767) if self.chance(0.1) else (self.random.choice((-2, 0, 1)), length + 1)
        self.parameters.append((f'p{len(self.parameters)}', low, high, length))
        return self.parameters[-1][0]

    def rectangle(self, bitmap):
        size = self.size(bitmap)
        place = self.position(bitmap, size)
        return size, place, f'[{", ".join((*place, *map(self.length, size)))}]'

    def assignment(self, into):
        pick = self.random
        size, place, rectangle = self.rectangle(into)
        def leaf(is_region=False):
            if not is_region and self.chance(0.2):
                return self.integer(0, min(255, (1 << into.depth) - 1))
            return 'old' if self.chance(0.12) else self.source(into, size, place)
        operator = pick.choice(['='] * 6 + ['&=', '|=', '^=', '+='])
        text = f'{self.surface(into)}{rectangle} {operator} ' + \
            self.expression(leaf, pick.choice((0, 0, 0, 1, 1, 2, 3)))
        text += f' through {self.source(into, size, place)}' * self.chance(0.25)
        return text + (f' clip {self.rectangle(into)[2]}' if self.chance(0.2) else '')

    def bob(self, into):
        if self.chance(0.5):
            bitmap = self.random.choice(self.sources)
            shape, size = bitmap.name, (bitmap.width, bitmap.height)
            mask = f'{shape}.mask' if bitmap.is_constant else f'{shape}.plane(0)'
        else:
            index = self.integer(0, 5)
            shape, size = f'sheet.cell(min({index} & 7, 5))', self.cell
            mask = f'{shape}.mask'
        x, y = self.position(into, size)
        return f'{into.name}[{x}, {y}] ' + self.random.choice((
            f'= {shape}', f'|= {shape}', f'= {shape} through {mask}', f'= {shape} through {mask}',
            f'= {self.integer(0, (1 << into.depth) - 1)} through {mask}'))

    def collision(self, into):
        size = self.size(into)
        x, y = self.position(into, size)
        first = f'{self.surface(into)}[{x}, {y}, {min(size[0], 20)}, {min(size[1], 2)}]'
        others = ''.join(f' & {self.source(into, size, None)}' for _ in range(self.random.randint(0, 3)))
        return f'if any({first}{others}) {{ {self.assignment(into)} }}'

    def shape(self, into):
        pick = self.random
        target = self.surface(into) + (self.rectangle(into)[2] if self.chance(0.4) else '')
        margin = pick.choice((0, 0, 30, 30, 30000))
        def corner():
            return (self.integer(-margin, into.width - 1 + margin, margin > 0),
                    self.integer(-margin, into.height - 1 + margin, margin > 0))
        form = pick.randrange(6)
        if form == 0:
            return f'fill({target}, mode: {pick.choice(("inclusive", "exclusive"))}, carry: {pick.randint(0, 1)})'
        color = f'color: {self.integer(0, min(15, (1 << into.depth) - 1))}'
        if form == 1:
            xs, ys = zip(*(corner() for _ in range(pick.randint(3, 5))))
            return f'polygon({target}, [{", ".join(xs)}], [{", ".join(ys)}], {color})'
        ends = ', '.join(corner() + corner())
        if form == 2:
            return f'edge({target}, {ends}, {color})'
        pattern = f', pattern: {self.integer(-32768, 32767)}' * self.chance(0.4)
        return f'line({target}, {ends}, {color}{pattern}, mode: {pick.choice(("set", "xor"))})'

    def columns(self):
        pick, into = self.random, self.table()
        def column(name):
            return f'words({name}, offset: {pick.choice((0, 0, 2, 4))}, stride: {pick.choice((2, 4, 4, 6))})'
        def leaf(is_region=False):
            if not is_region and self.chance(0.35):
                return pick.choice(('$f0f0', '$00f0', '$0f00', '15', self.integer(-300, 300)))
            name = pick.choice((into, 'fixed', self.table_source, self.table_source))
            return 'old' if self.chance(0.15) else f'{column(name)}[0, {self.integer(-1, 3)}]'
        return (f'{column(into)}[0, {self.integer(-2, 4)}, 1, {pick.randint(1, 12)}] '
                f'{pick.choice(["="] * 6 + ["^=", "+="])} {self.expression(leaf, pick.randint(0, 3), 12)}')

    def destination(self):
        roll = self.random.random()
        if roll < 0.03:
            return self.bitmap(1300, 3, least_width=1030)
        if roll < 0.04:
            return self.bitmap(16, 1100, least_height=1030)
        if roll < 0.08 and self.parameters is not None:
            return self.bitmap(20, 6, format=self.random.choice(
                ('index2', 'index4', 'index8', 'index8', 'rgb565', 'rgba8888')))
        return self.bitmap(100, 16)

    def statement(self, into):
        self.statements += 1
        roll = self.random.random()
        if roll < 0.1:
            return self.columns()
        if roll < 0.3:
            return self.shape(into)
        if roll < 0.45 and not into.format:
            return self.bob(into)
        if roll < 0.5 and self.parameters is not None:
            return self.collision(into)
        return self.assignment(into)

    def add_routine(self):
        self.parameters = []
        name, into = self.name('routine'), self.destination()
        passed = into.name
        if self.chance(0.15):
            into = Bitmap('to', into.width, into.height, into.depth, into.format)
        body = [self.statement(into)]
        if self.chance(0.15):
            # With a parameter, the second statement names the buffer that it points at.
            again = Bitmap(passed, into.width, into.height, into.depth, into.format)
            self.sources.append(again)
            body.append(self.statement(into))
            self.sources.pop()
        if self.chance(0.05):
            body = ['for turn in loop(0..2) {', *body, '}']
        declared = [f'{name} in {low}..={high}' for name, low, high, _ in self.parameters]
        given = [str(value) for *_, value in self.parameters]
        if into.name == 'to':
            declared, given = declared + [f'to like {passed}'], given + [passed]
        self.add(name, ', '.join(declared), ', '.join(given), body)

    def add(self, name, declared, given, body):
        self.lines += [f'blit {name}({declared}) {{ allow("cut-value", "open-outline") {{', *body, '} }']
        self.calls.append(f'{name}({given})')

    def add_list(self):
        """A copper list with one statement, which must need no CPU."""
        self.parameters, chunky, self.chunky = None, self.chunky, []
        statement = self.statement(self.bitmap(60, 6))
        self.chunky = chunky
        self.lines += [f'copper {self.name("list")} {{ allow("cut-value") {{', statement, '} }']

    def text(self):
        return '\n'.join(self.lines + ['blit everything() {', *self.calls, '}', ''])


def generate(seed, target, routines, lists=0):
    program = Program(seed, target)
    for _ in range(routines):
        program.add_routine()
    for _ in range(lists):
        program.add_list()
    return program
