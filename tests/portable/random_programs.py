"""Seeded random programs. Each routine has a destination of its own, so none hides another's fault."""
import random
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


class Writer:
    """With is_planar, it keeps to what the Amiga's blitter does too."""

    def __init__(self, seed, is_planar=False):
        self.random = random.Random(seed)
        self.is_planar = is_planar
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
        kind = 'planar' if self.is_planar or self.chance(0.6) else self.pick(*CHUNKY)
        kind = like.format if like and self.chance(0.8) else kind
        width = self.pick(16, 16, 32, self.random.randint(1, 40), self.random.randint(60, 200),
                          self.random.randint(60, 200))
        height = self.random.randint(1, 9)
        depth = CHUNKY.get(kind) or self.pick(1, 1, 2, 3, self.random.randint(1, 8))
        bits = CHUNKY.get(kind, 1)
        size = (width * bits + 15) // 16 * 2 * height * (depth // bits)
        bitmap = Buffer(self.name('bitmap'), 2 if kind == 'planar' else max(bits // 8, 1), size, width,
                        height, depth, kind, is_constant)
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
            declaration += f' = [noise(i, {1 << buffer.depth}, seed: {self.count}) for i in 0..{count}]'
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
        forms = [f'{a} {sign} {b}' for sign in ('&', '|', '^', '<', '<=', '==', '!=', '>', '>=', '&&', '||')]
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

    def source(self, into):
        bitmap = into if self.chance(0.3) else self.bitmap(into, self.chance(0.5))
        if self.chance(0.2) and (bitmap.is_constant or not self.is_planar):
            return f'tile({self.surface(bitmap)})'
        return f'{self.surface(bitmap)}[{self.place(bitmap) if self.chance(0.6) else "0, 0"}]'

    def pixels(self, leaf, top, depth):
        """An expression that has a region in it."""
        if depth == 0:
            return leaf() if self.chance(0.85) else 'old'
        a = self.pixels(leaf, top, depth - 1)

        def other():
            return self.integer(-1, min(top, 32767)) if self.chance(0.3) else self.pixels(leaf, top, 0)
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
        return f'{region} {self.pick("=", "=", "=", "^=", "|=", "&=", "+=")} {value}{through}'

    def size(self, bitmap):
        width = self.pick(16, bitmap.width, None, None) or self.integer(1, self.pick(17, bitmap.width))
        width = f'{width} - 2' if str(width).startswith('p') and bitmap.width > 2 and self.chance(0.3) else width
        return f'{width}, {self.integer(1, bitmap.height + 1)}'

    def drawing(self):
        into = self.bitmap()
        top = (1 << into.depth) - 1
        surface = self.surface(into)
        if self.chance(0.1):
            ends = ', '.join(f'{self.integer(-9, into.width + 9)}, {self.integer(-3, 12)}' for _ in 'ab')
            region = self.pick('', f'[{self.random.randint(-3, 9)}, 1, {self.integer(1, 50)}, 5]')
            return (f'line({surface}{region}, {ends}, color: {self.integer(0, min(top, 255))}, '
                    f'pattern: {self.pick("$ffff", "$f0c8")}, mode: {self.pick("set", "xor")})')
        statement = self.assignment(f'{surface}[{self.place(into)}, {self.size(into)}]',
                                    lambda: self.source(into), top)
        return statement + (f' clip [{self.place(into)}, {self.size(into)}]' if self.chance(0.25) else '')

    def columns(self):
        tables = [self.table(), self.table()]

        def column(table=None):
            offset, stride = self.pick(0, 2, 6), self.pick(2, 2, 4)
            return f'words({(table or self.pick(*tables)).name}, offset: {offset}, stride: {stride}, count: 3)'
        return self.assignment(column(tables[0]), column, 65535)

    def calculation(self):
        into, other = self.table(), self.table()
        a, b = self.bitmap(), self.bitmap(is_constant=True)
        found = f'any({a.name}[{self.place(a)}, {self.integer(1, 90)}, 1] & {self.surface(b)}[{self.place(b)}])'
        return (f'let k = {self.arithmetic()}\n'
                f'    for i in loop(0..4) {{ {into.name}[i] = {other.name}[(k & 7) + i] ^ k }}\n'
                f'    if {found} {{ {into.name}[5] = 1 }} else {{ {into.name}[6] = {other.name}[0] + {self.arithmetic(2)} }}')

    def routine(self, write_body):
        self.parameters = {}
        body, name = write_body(), self.name('routine')
        ranges = ', '.join(f'{key} in {low}..={high}' for key, (low, high) in self.parameters.items())
        self.program.text += f'blit {name}({ranges}) {{\n    allow("cut-value") {{\n    {body}\n    }}\n}}\n'
        for _ in range(3):
            arguments = [self.random.randint(*bounds) for bounds in self.parameters.values()]
            self.program.calls.append((name, arguments))


def random_program(seed, routines, is_planar=False):
    writer = Writer(seed, is_planar)
    for _ in range(routines):
        writer.routine(writer.drawing if is_planar else writer.pick(
            *8 * [writer.drawing], writer.columns, writer.calculation))
    return writer.program
