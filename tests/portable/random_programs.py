"""Seeded random programs, for any target."""
import random
import re
from dataclasses import dataclass, field

CHUNKY = {'index1': 1, 'index2': 2, 'index4': 4, 'index8': 8, 'rgb444': 16, 'rgb565': 16,
          'rgba8888': 32}


@dataclass
class Buffer:
    name: str
    unit: int  # bytes
    size: int
    width: int = 1
    height: int = 1
    depth: int = 16
    format: str = 'planar'
    is_constant: bool = False


@dataclass
class Program:
    text: str = ''
    buffers: list = field(default_factory=list)  # those that may hold anything
    calls: list = field(default_factory=list)    # (routine, arguments)

    def without_lines(self, numbers):
        """The same, less the routines that stand on these lines."""
        lines = self.text.splitlines(keepends=True)
        dropped = {re.match(r'blit (\w+)', lines[number - 1])[1] for number in numbers}
        text = ''.join(line for number, line in enumerate(lines, 1) if number not in numbers)
        return Program(text, self.buffers, [call for call in self.calls if call[0] not in dropped])


class Writer:
    """Each routine has a line and a destination of its own, so none hides another's fault."""

    SIGNS = ['=', '=', '=', '^=', '|=', '&=', '+=']

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.program = Program()
        self.count = 0
        self.parameters = {}

    def chance(self, share):
        return self.random.random() < share

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self, stem):
        self.count += 1
        return f'{stem}_{self.count}'

    def bitmap(self, like=None, is_constant=False):
        kind = 'planar' if self.chance(0.6) else self.pick(*CHUNKY)
        kind = like.format if like and self.chance(0.8) else kind
        width = self.pick(16, 16, 32, self.random.randint(1, 40), self.random.randint(60, 200),
                          self.random.randint(60, self.pick(200, 600)))
        height = self.random.randint(1, 9)
        depth = CHUNKY.get(kind) or self.pick(1, 1, 2, 3, self.random.randint(1, 8))
        bits = CHUNKY.get(kind, 1)
        size = (width * bits + 15) // 16 * 2 * height * (depth // bits)
        unit = 2 if kind == 'planar' else max(bits // 8, 1)
        bitmap = Buffer(self.name('bitmap'), unit, size, width, height, depth, kind, is_constant)
        options = f'format: {kind}' if kind in CHUNKY else (
            f'planes: {depth}, layout: {self.pick("planar", "interleaved")}')
        if self.chance(0.15):
            options += f', origin: ({self.random.randint(-3, 3)}, {self.random.randint(-1, 1)})'
        self.declare(bitmap, f'bitmap {bitmap.name}({width}, {height}, {options})', width * height)
        return bitmap

    def table(self):
        bits, count = self.pick(8, 16, 16, 32), 2 * self.random.randint(8, 16)
        table = Buffer(self.name('table'), bits // 8, count * bits // 8, height=count, depth=bits)
        self.declare(table, f'table {table.name}: {self.pick("u", "i")}{bits}[{count}]', count)
        return table

    def declare(self, buffer, declaration, count):
        if buffer.is_constant:
            element = f'noise(i, {1 << buffer.depth}, seed: {self.count})'
            declaration += f' = [{element} for i in 0..{count}]'
        else:
            self.program.buffers.append(buffer)
        self.program.text += declaration + '\n'

    def integer(self, low, high):
        """A constant, or something that ranges over about the same values at run time."""
        if self.chance(0.45) or len(self.parameters) >= 5:
            return str(self.random.randint(low, high))
        name = f'p{len(self.parameters)}'
        scale = self.pick(1, 1, 1, 1, 4, 16) if high > 32 else 1
        self.parameters[name] = (low // scale, high // scale)
        return name if scale == 1 else f'({name} * {scale})'

    def arithmetic(self, depth=3):
        if depth == 0:
            return self.integer(*self.pick((-300, 300), (0, 15), (-32768, 32767)))
        a, b, c = (self.arithmetic(depth - 1) for _ in range(3))
        forms = [f'{a} {sign} {b}' for sign in '& | ^ < <= == != > >= && ||'.split()]
        if any(name in a + b for name in self.parameters):
            forms += 3 * [f'{a} {sign} {b}' for sign in '+-*']
        if any(name in a for name in self.parameters):
            forms += [f'-{a}', f'abs({a})', f'{a} << ({b} & 15)']
        forms += [f'~{a}', f'!{a}', f'min({a}, {b})', f'max({a}, {b})', f'{a} ? {b} : {c}',
                  f'{a} >> ({b} & 15)', f'{a} / (({b} & 7) + 1)', f'{a} % (({b} & 7) - 9)']
        return f'({self.pick(*forms)})'

    def place(self, bitmap):
        return f'{self.integer(-9, bitmap.width * 2 // 3)}, {self.integer(-2, bitmap.height // 2)}'

    def surface(self, bitmap):
        if bitmap.is_constant and self.chance(0.25):
            return f'{bitmap.name}.mask'
        if bitmap.format == 'planar' and self.chance(0.2):
            return f'{bitmap.name}.plane({self.random.randrange(bitmap.depth)})'
        return bitmap.name

    def destination(self):
        return self.bitmap()

    def source_bitmap(self, into):
        return into if self.chance(0.3) else self.bitmap(into, self.chance(0.5))

    def source(self, into):
        bitmap = self.source_bitmap(into)
        if self.chance(0.2):
            return f'tile({self.surface(bitmap)})'
        return f'{self.surface(bitmap)}[{self.place(bitmap) if self.chance(0.6) else "0, 0"}]'

    def pixels(self, leaf, top, depth):
        """An expression that has a region in it."""
        if depth == 0:
            return leaf() if self.chance(0.85) else 'old'
        a = self.pixels(leaf, top, depth - 1)

        def other():
            if self.chance(0.3):
                return self.integer(-1, min(top, 32767))
            return self.pixels(leaf, top, 0)
        form = self.random.randrange(8)
        if form < 3:
            return f'({a} {"&|^"[form]} {other()})'
        if form == 3:
            return f'({a} {self.pick("<<", ">>")} {self.pick(1, 1, 2, 5)})'
        return f'({a} ? {other()} : {other()})' if form == 4 else f'~{a}' if form == 5 else a

    def assignment(self, region, leaf, top):
        value = self.integer(0, min(top, 32767)) if self.chance(0.15) else (
            self.pixels(leaf, top, self.pick(0, 0, 1, 2)))
        through = f' through {self.pixels(leaf, top, 0)}' if self.chance(0.3) else ''
        return f'{region} {self.pick(*self.SIGNS)} {value}{through}'

    def size(self, bitmap):
        width = self.pick(16, bitmap.width, None, None)
        width = str(width or self.integer(1, self.pick(17, bitmap.width)))
        if width in self.parameters and bitmap.width > 2 and self.chance(0.3):
            width += ' - 2'
        return f'{width}, {self.integer(1, bitmap.height + 1)}'

    def line(self, into):
        ends = ', '.join(f'{self.integer(-9, into.width + 9)}, {self.integer(-3, into.height + 3)}'
                         for _ in range(2))
        region = self.pick('', f'[{self.random.randint(-3, 9)}, 1, {self.integer(1, 50)}, 5]')
        color = self.integer(0, min((1 << into.depth) - 1, 255))
        return (f'line({self.surface(into)}{region}, {ends}, color: {color}, '
                f'pattern: {self.pick("$ffff", "$f0c8")}, mode: {self.pick("set", "xor")})')

    def drawing(self):
        into = self.destination()
        if self.chance(0.1):
            return self.line(into)
        statement = self.assignment(f'{self.surface(into)}[{self.place(into)}, {self.size(into)}]',
                                    lambda: self.source(into), (1 << into.depth) - 1)
        clip = f' clip [{self.place(into)}, {self.size(into)}]' if self.chance(0.25) else ''
        return statement + clip

    def columns(self):
        tables = [self.table(), self.table()]

        def column(table=None):
            name = (table or self.pick(*tables)).name
            offset, stride = self.pick(0, 2, 6), self.pick(2, 2, 4)
            return f'words({name}, offset: {offset}, stride: {stride}, count: 3)'
        return self.assignment(column(tables[0]), column, 65535)

    def calculation(self):
        into, other = self.table().name, self.table().name
        a, b = self.bitmap(), self.bitmap(is_constant=True)
        overlap = (f'{a.name}[{self.place(a)}, {self.integer(1, 90)}, 1] & '
                   f'{self.surface(b)}[{self.place(b)}]')
        return (f'let k = {self.arithmetic()}; '
                f'for i in loop(0..4) {{ {into}[i] = {other}[(k & 7) + i] ^ k }}; '
                f'if any({overlap}) {{ {into}[5] = 1 }} '
                f'else {{ {into}[6] = {other}[0] + {self.arithmetic(2)} }}')

    def routine(self, write_body):
        self.parameters = {}
        body, name = write_body(), self.name('routine')
        ranges = ', '.join(f'{key} in {low}..={high}'
                           for key, (low, high) in self.parameters.items())
        self.program.text += f'blit {name}({ranges}) {{ allow("cut-value") {{ {body} }} }}\n'
        for _ in range(3):
            arguments = [self.random.randint(*bounds) for bounds in self.parameters.values()]
            self.program.calls.append((name, arguments))


class ScreenWriter(Writer):
    """Draws small constant pictures on one screen, which the XY-2000 can often do."""

    SIGNS = 9 * ['='] + ['|=']

    def __init__(self, seed):
        super().__init__(seed)
        self.screen = Buffer('screen', 1, 32000, 320, 200, 4, 'index4')
        origin = f'{self.random.randint(-9, 9)}, {self.random.randint(-9, 9)}'
        self.declare(self.screen, f'bitmap screen(320, 200, format: index4, origin: ({origin}))', 0)

    def destination(self):
        return self.screen

    def source_bitmap(self, into):
        return self.bitmap(is_constant=True)

    def place(self, bitmap):
        if bitmap is self.screen:
            return f'{self.integer(-9, 320)}, {self.integer(-9, 200)}'
        return f'{self.integer(-2, 2)}, {self.random.randint(-1, 1)}'

    def size(self, bitmap):
        return f'{self.integer(1, 24)}, {self.random.randint(1, 9)}'

    def drawing(self):
        statement = super().drawing().split(' clip ')[0]
        if statement.startswith('line') or self.chance(0.6):
            return statement
        return f'{statement} clip [{self.integer(-9, 99)}, 30, {self.integer(100, 300)}, 150]'


def random_program(seed, routines, calculates=True):
    writer = Writer(seed)
    bodies = 8 * [writer.drawing] + [writer.columns] + calculates * [writer.calculation]
    for _ in range(routines):
        writer.routine(writer.pick(*bodies))
    return writer.program


def random_screen_program(seed, routines):
    writer = ScreenWriter(seed)
    for _ in range(routines):
        writer.routine(writer.drawing)
    return writer.program
