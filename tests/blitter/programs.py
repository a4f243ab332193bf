"""Seeded random programs over everything that the blitter back end draws.

Every routine has a destination of its own, so that the memory left at the end shows the result of
each statement. `python3 programs.py SEED` prints a program.
"""
import random
import sys
from dataclasses import dataclass, replace

TARGETS = ('a500', 'a1200', 'a500', 'a600')
EXTREMES = (-32768, -32767, -16384, 16384, 32766, 32767)
FORMAT_BITS = {'index1': 1, 'index2': 2, 'index4': 4, 'index8': 8, 'rgb444': 16, 'rgb565': 16,
               'rgba8888': 32}
PARAMETER_LIMIT = 6
CALLS_OF_A_ROUTINE = 3


@dataclass
class Bitmap:
    name: str
    width: int
    height: int
    depth: int
    format: str = ''
    is_constant: bool = False

    @property
    def size(self):
        return self.width, self.height

    @property
    def is_large(self):
        return max(self.size) > 150


@dataclass
class Parameter:
    name: str
    low: int
    high: int
    useful: range  # the values at which something is likely to be drawn


class Declarations:
    """The data of a program."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.noisy = []  # the buffers that start as noise
        self.count = 0

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def name(self, stem):
        self.count += 1
        return f'{stem}_{self.count}'

    def declare(self, bitmap, options=''):
        shape = f'format: {bitmap.format}' if bitmap.format else \
            f'planes: {bitmap.depth}, layout: {self.one_of("planar", "interleaved")}'
        text = f'bitmap {bitmap.name}({bitmap.width}, {bitmap.height}, {shape}{options})'
        if bitmap.is_constant:
            text += (f' = [noise(i, {1 << bitmap.depth}, seed: {self.count})'
                     f' for i in 0..{bitmap.width * bitmap.height}]')
        else:
            self.noisy.append(bitmap.name)
        self.lines.append(text)
        return bitmap

    def bitmap(self, widths, heights, format='', is_constant=False, options=''):
        width, height = self.random.randint(*widths), self.random.randint(*heights)
        width = (width + 15) // 16 * 16 if self.chance(0.5) else width
        depth = FORMAT_BITS.get(format) or self.one_of(1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 8)
        return self.declare(
            Bitmap(self.name('picture'), width, height, depth, format, is_constant), options)

    def sheet(self, is_constant):
        """Six cells. Gives the sheet, with the size of one cell."""
        width, height = self.one_of(5, 8, 12, 16, 16, 24, 32), self.random.randint(2, 6)
        across, down = self.one_of((6, 1), (3, 2), (2, 3), (1, 6))
        sheet = Bitmap(self.name('sheet'), width * across, height * down, self.one_of(1, 2, 3),
                       is_constant=is_constant)
        self.declare(sheet, f', cell: ({width}, {height})')
        return replace(sheet, width=width, height=height)

    def numbers(self, kind, count, low, high):
        name = self.name('numbers')
        values = [self.random.randint(low, high) for _ in range(count)]
        self.lines.append(f'table {name}: {kind} = {values}')
        return name

    def table(self):
        name = self.name('column')
        self.lines.append(f'table {name}: u16[40]')
        self.noisy.append(name)
        return name


class Expressions(Declarations):
    """Integers, regions and the expressions made of them."""

    def __init__(self, seed):
        super().__init__(seed)
        self.parameters = None  # None in a copper list, where all must be constant
        self.constancy = 0.45  # the share of integers that are constants
        self.sources = [self.bitmap((30, 90), (6, 20)) for _ in range(5)]
        self.sources += [self.bitmap((20, 70), (4, 14), is_constant=True) for _ in range(4)]
        self.sources += [self.bitmap((3, 9), (1, 5)), self.bitmap((6, 9), (1, 4), is_constant=True)]
        self.chunky = [self.bitmap((6, 20), (2, 6), format, self.chance(0.2))
                       for format in FORMAT_BITS]
        self.screens = [self.bitmap((260, 340), (30, 40), is_constant=each) for each in (0, 0, 1)]
        self.wide = self.bitmap((1100, 1300), (2, 3))
        self.tall = self.bitmap((10, 20), (1030, 1100))
        self.offsets = self.numbers('i16', 8, -20, 70)

    def is_full(self):
        return self.parameters is None or len(self.parameters) == PARAMETER_LIMIT

    def parameter(self, low, high, useful):
        self.parameters.append(Parameter(f'p{len(self.parameters)}', low, high, useful))
        return self.parameters[-1].name

    def within(self, low, high):
        """A constant, or a parameter, that never leaves low..=high."""
        if self.is_full() or self.chance(0.3):
            return str(self.random.randint(low, high))
        return self.parameter(low, high, range(low, high + 1))

    def integer(self, low, high, is_wild=False):
        """A constant, or a run-time value, that lies about low..=high."""
        pick = self.random
        if self.is_full() or self.chance(self.constancy):
            is_extreme = is_wild and self.chance(0.01)
            return str(pick.choice(EXTREMES) if is_extreme else pick.randint(low, high))
        if self.parameters and self.chance(0.2):
            return f'({pick.choice(self.parameters).name} + {self.one_of(0, 0, 3, 16, -5)})'
        if self.chance(0.3):
            low, high = sorted((pick.randint(low, high), pick.randint(low, high)))
        limits = (-32768, 32767) if is_wild and self.chance(0.1) else (low, high)
        name = self.parameter(*limits, range(low, high + 1))
        if self.chance(0.7):
            return name
        return self.one_of(f'({name} & -16)', f'({name} & -8)', f'{self.offsets}[{name} & 7]',
                           f'({name} / 3 * 3)', f'({high} - {name} + {low})', f'({name} | 1)',
                           f'clamp({name} * 2, {low}, {high})')

    def color(self, into):
        return self.integer(0, min(255, (1 << into.depth) - 1))

    def position(self, bitmap, size):
        is_inside = self.chance(0.55)
        x, y = (self.integer(0, max(0, whole - part)) if is_inside else
                self.integer(-part, whole, is_wild=True) for whole, part in zip(bitmap.size, size))
        return ('0' if self.chance(0.15) else x), y

    def size(self, bitmap):
        if self.chance(0.05):
            return 1, 1
        width, height = (self.random.randint(whole - whole // 10 if bitmap.is_large else 1, whole)
                         for whole in bitmap.size)
        return ((width + 15) // 16 * 16 if self.chance(0.3) else width), height

    def length(self, length):
        """The length itself, or a parameter that may also be shorter, or empty."""
        if self.is_full() or self.chance(0.8):
            return str(length)
        limits = (-32768, 32767) if self.chance(0.1) else (self.one_of(-2, 0, 1), length + 1)
        return self.parameter(*limits, range(max(1, length - 17), length + 1))

    def rectangle(self, bitmap):
        """Gives its size, its place, and its text."""
        if self.chance(0.1):
            return bitmap.size, ('0', '0'), f'[0, 0, {bitmap.width}, {bitmap.height}]'
        size = self.size(bitmap)
        place = self.position(bitmap, size)
        return size, place, f'[{", ".join((*place, *map(self.length, size)))}]'

    def surface(self, bitmap):
        if bitmap.is_constant and self.chance(0.25):
            return f'{bitmap.name}.mask'
        if self.chance(0.03 if bitmap.format else 0.2):
            return f'{bitmap.name}.plane({self.random.randrange(bitmap.depth)})'
        return bitmap.name

    def tile(self, bitmap):
        pick = self.random
        width = pick.randint(1, min(bitmap.width, 24))
        height = pick.randint(1, min(bitmap.height, 5))
        x, y = pick.randint(0, bitmap.width - width), pick.randint(0, bitmap.height - height)
        return f'tile({self.surface(bitmap)}[{x}, {y}, {width}, {height}])'

    def near(self, place):
        moves = (self.one_of(0, self.random.randint(-5, 5), self.random.randint(-40, 40)),
                 self.one_of(0, 0, 0, -1, 1, 2))
        return [at if at in map(str, EXTREMES) else f'{at} + {by}' for at, by in zip(place, moves)]

    def source(self, into, size, place):
        """`place` is that of the destination, or None in a collision test."""
        others = ([self.tall] if size[1] > 400 else [self.wide] if size[0] > 400 else
                  self.screens if size[0] > 120 else self.sources)
        if into.format or (self.parameters is not None and self.chance(0.01)):
            alike = [other for other in self.chunky if other.format == into.format]
            others = alike * 20 + others[:1] + self.chunky
        bitmap = into if self.chance(0.2) else self.random.choice(others)
        if place and self.chance(0.12):
            return self.tile(self.random.choice(self.sources + [bitmap]))
        if place and self.chance(0.4 if bitmap is into else 0.1):
            x, y = self.near(place)
        else:
            x, y = (0, 0) if self.chance(0.3) else self.position(bitmap, size)
        return f'{self.surface(bitmap)}[{x}, {y}]'

    def expression(self, region, integer, depth, longest_shift=3):
        """`region` and `integer` make the leaves."""
        if depth == 0:
            return integer() if self.chance(0.2) else region()

        def operand():
            return self.expression(region, integer, self.random.randrange(depth), longest_shift)
        form = self.random.randrange(8)
        if form == 0:
            return f'~{operand()}'
        if form == 1:
            return f'(({region()} & 1) ? {operand()} : {operand()})'
        if form == 2:
            return f'({region()} {self.one_of("<<", ">>")} {self.random.randint(1, longest_shift)})'
        return f'({operand()} {self.one_of(*"&|^")} {operand()})'


class Statements(Expressions):
    """Each kind of statement is a method that takes the destination."""

    def __init__(self, seed):
        super().__init__(seed)
        self.sheets = [self.sheet(is_constant) for is_constant in (True, True, True, False)]
        self.map = self.numbers('u8', 48, 0, 5)
        self.columns_read = [self.numbers('u16', 40, 0, 65535), self.table(), self.table()]

    def assignment(self, into):
        size, place, rectangle = self.rectangle(into)
        value = self.expression(
            lambda: 'old' if self.chance(0.12) else self.source(into, size, place),
            lambda: self.color(into), self.one_of(0, 0, 0, 1, 1, 2, 3))
        operator = self.one_of(*['='] * 6, '&=', '|=', '^=', '+=')
        text = f'{self.surface(into)}{rectangle} {operator} {value}'
        if self.chance(0.25):
            text += f' through {self.source(into, size, place)}'
        return f'{text} clip {self.rectangle(into)[2]}' if self.chance(0.2) else text

    def scroll(self, into):
        """Within a window of whole words, or all of the bitmap."""
        left = self.one_of(0, 16) if into.width > 32 else 0
        width = self.one_of(into.width - left, (into.width - left + 15) // 16 * 16)
        across = self.one_of(self.random.randint(-20, 20), self.random.randint(-4, 4))
        if self.chance(0.3):
            return f'{into.name} = {into.name}[{self.integer(-20, 20)}, {self.integer(-2, 2)}]'
        size = f'{max(1, width - abs(across))}, {into.height}'
        return (f'{into.name}[{left + max(across, 0)}, 0, {size}] = '
                f'{into.name}[{left + max(-across, 0)}, {self.one_of(0, 0, 1, -1)}]')

    def sprite(self):
        """Gives a picture or a cell, its mask, and its size."""
        is_cell = self.chance(0.5)
        bitmap = self.random.choice(self.sheets if is_cell else self.sources)
        shape = f'{bitmap.name}.cell({self.within(0, 5)})' if is_cell else bitmap.name
        return shape, f'{shape}.mask' if bitmap.is_constant else f'{shape}.plane(0)', bitmap.size

    def bob(self, into):
        shape, mask, size = self.sprite()
        x, y = self.position(into, size)
        drawn = self.one_of(f'= {shape}', f'|= {shape}', f'+= {shape}', f'= {shape} through {mask}',
                            f'= {shape} through {mask}', f'= {self.color(into)} through {mask}')
        clip = f' clip {self.rectangle(into)[2]}' if self.chance(0.1) else ''
        return f'{into.name}[{x}, {y}] {drawn}{clip}'

    def text(self, into):
        font = self.random.choice(self.sheets[:3])
        letters = ''.join(self.random.choices('ABCDEF', k=self.random.randint(1, 5)))
        x, y = self.position(into, (font.width * len(letters), font.height))
        x = '0' if x in map(str, EXTREMES) else x
        characters = self.one_of(f'"{letters}"', f'"{letters}"', self.numbers('u8', 3, 65, 70),
                                 f'[66, {self.within(65, 70)}]')
        options = self.one_of('', f', color: {self.color(into)}', f', advance: {font.width + 1}')
        return f'text({into.name}, {font.name}, {characters}, {x}, {y}, first: 65{options})'

    def tile_map(self, into):
        tiles = self.random.choice(self.sheets)
        return (f'tilemap({into.name}, {tiles.name}, {self.map}, columns: 8, '
                f'column: {self.within(0, 3)}, row: {self.within(0, 3)}, '
                f'across: {self.random.randint(1, 5)}, down: {self.random.randint(1, 3)})')

    def saved_bob(self, into):
        """Another statement draws between a save and its restore."""
        if into.name == 'to':
            return self.bob(into)
        under, size, index = self.name('under'), self.size(into), self.within(0, 1)
        self.lines.append(f'const {under} = backgrounds({into.name}, {size[0]}, {size[1]}, 2)')
        x, y = self.position(into, size)
        return f'save({under}, {index}, {x}, {y}); {self.bob(into)}; restore({under}, {index})'

    def collision(self, into):
        if self.chance(0.3):
            _, mask, size = self.sprite()
            x, y = self.position(into, size)
            tested = f'{self.surface(into)}[{x}, {y}] & {mask}'
        else:
            size = self.random.randint(1, 20), self.random.randint(1, 2)
            x, y = self.position(into, size)
            others = [self.source(into, size, None) for _ in range(self.random.randint(0, 3))]
            tested = ' & '.join([f'{self.surface(into)}[{x}, {y}, {size[0]}, {size[1]}]', *others])
        return f'if any({tested}) {{ {self.assignment(into)} }} else {{ {self.bob(into)} }}'

    def canvas(self, into):
        return self.surface(into) + (self.rectangle(into)[2] if self.chance(0.4) else '')

    def corners(self, into, count):
        margin = self.one_of(0, 0, 30, 30, 30000)
        return [[self.integer(-margin, whole - 1 + margin, margin > 0) for whole in into.size]
                for _ in range(count)]

    def ends(self, into):
        return ', '.join(sum(self.corners(into, 2), []))

    def line(self, into):
        pattern = f', pattern: {self.integer(-32768, 32767)}' if self.chance(0.4) else ''
        return (f'line({self.canvas(into)}, {self.ends(into)}, color: {self.color(into)}{pattern}, '
                f'mode: {self.one_of("set", "xor")})')

    def edge(self, into):
        return f'edge({self.canvas(into)}, {self.ends(into)}, color: {self.color(into)})'

    def fill(self, into):
        return (f'fill({self.canvas(into)}, mode: {self.one_of("inclusive", "exclusive")}, '
                f'carry: {self.one_of(0, 1)})')

    def polygon(self, into):
        xs, ys = map(', '.join, zip(*self.corners(into, self.random.randint(3, 5))))
        return f'polygon({self.canvas(into)}, [{xs}], [{ys}], color: {self.color(into)})'

    def raw(self, _into):
        """The model knows nothing of what it writes, so it gets a bitmap to itself."""
        into = self.declare(Bitmap(self.name('picture'), 64, 4, 1))
        pointers = ''.join(f'blt{channel}pt: {bitmap.name}, blt{channel}mod: 0, ' for
                           channel, bitmap in zip('abcd', (self.wide, self.tall, into, into)))
        return (f'raw(bltcon0: ${self.random.getrandbits(16) | 0xf00:04x}, '
                f'bltcon1: {self.within(0, 7)} << 12, bltafwm: {self.within(-32768, 32767)}, '
                f'bltalwm: $ff0f, {pointers}words: {self.within(1, 4)}, rows: {self.within(1, 4)})')

    def words(self, _into):
        into = self.table()

        def column(name):
            return (f'words({name}, offset: {self.one_of(0, 0, 2, 4)}, '
                    f'stride: {self.one_of(2, 4, 4, 6)})')
        value = self.expression(
            lambda: 'old' if self.chance(0.15) else
            f'{column(self.one_of(into, *self.columns_read))}[0, {self.integer(-1, 3)}]',
            lambda: self.one_of('$f0f0', '$00f0', '$0f00', '15', self.integer(-300, 300)),
            self.random.randint(0, 3), longest_shift=12)
        # In a copper list an addition takes too many blits for the frame to hold much else.
        operator = self.one_of(*['='] * 6, '^=', '|=' if self.parameters is None else '+=')
        rectangle = f'[0, {self.integer(-2, 4)}, 1, {self.length(self.random.randint(1, 12))}]'
        return f'{column(into)}{rectangle} {operator} {value}'


ANYWHERE = {Statements.assignment: 40, Statements.bob: 15, Statements.words: 7, Statements.line: 8,
            Statements.edge: 3, Statements.fill: 3, Statements.polygon: 4, Statements.text: 3,
            Statements.scroll: 6, Statements.raw: 1}
IN_ROUTINES = {**ANYWHERE, Statements.collision: 6, Statements.tile_map: 2, Statements.saved_bob: 2}


class Program(Statements):
    def __init__(self, seed, routines=50, copper_statements=8):
        super().__init__(seed)
        self.target = TARGETS[seed % len(TARGETS)]
        self.calls = []
        self.statement_count = 0
        for _ in range(routines):
            self.add_routine()
        self.add_list(copper_statements)
        self.source_text = '\n'.join([f'target {self.target}', *self.lines, ''])

    def statement(self, into, kinds):
        self.statement_count += 1
        kind = self.random.choices(list(kinds), kinds.values())[0]
        return (Statements.scroll if into.is_large and self.chance(0.15) else kind)(self, into)

    def destination(self):
        roll = self.random.random()
        if roll < 0.03:
            return self.bitmap((1030, 1300), (1, 3))
        if roll < 0.045:
            return self.bitmap((5, 16), (1030, 1100))
        if roll < 0.15:
            return self.bitmap((160, 260), (20, 30))
        if roll < 0.2:
            return self.bitmap((6, 20), (2, 6), self.one_of(*FORMAT_BITS),
                               options=', memory: fast' * self.chance(0.2))
        return self.bitmap((10, 100), (5, 16))

    def body(self, into, declared):
        body = [self.statement(into, IN_ROUTINES)]
        while self.chance(0.15):
            # Where `into` is a parameter, this may read the buffer that it points at.
            is_source = not declared.format and not declared.is_large
            self.sources += [declared] * is_source
            body.append(self.statement(into, IN_ROUTINES))
            self.sources = [source for source in self.sources if source is not declared]
        if self.chance(0.05):
            body = [f'for turn in loop(0..{self.within(0, 3)}) {{', *body, '}']
        if self.chance(0.05):
            body = [f'let choice = {self.within(0, 9)}', 'if choice > 2 {', *body, '}']
        return body

    def add_routine(self):
        self.parameters, self.constancy = [], self.one_of(0.1, 0.45, 0.45, 0.9)
        name, declared = self.name('routine'), self.destination()
        is_passed = self.chance(0.15)
        body = self.body(replace(declared, name='to') if is_passed else declared, declared)
        header = [f'{each.name} in {each.low}..={each.high}' for each in self.parameters]
        header += [f'to like {declared.name}'] * is_passed + ['batch: true'] * self.chance(0.05)
        self.lines += [f'blit {name}({", ".join(header)}) {{',
                       'allow("cut-value", "open-outline") {', *body, '} }']
        passed = [declared.name] * is_passed
        for _ in range(CALLS_OF_A_ROUTINE):
            numbers = [self.random.choice(each.useful) for each in self.parameters]
            self.calls.append((name, *numbers, *passed))
        if self.parameters and not declared.format and self.chance(0.15):
            self.add_caller(name, passed)

    def add_caller(self, callee, passed):
        """Calls in a loop, and in a row, are inlined or batched."""
        def call(step):
            numbers = [f'clamp({self.random.choice(each.useful)} + {step}, {each.low}, {each.high})'
                       for each in self.parameters]
            return f'{callee}({", ".join(numbers + passed)})'
        name = self.name('caller')
        body = self.one_of(f'for i in loop(0..n) {{ {call("3 * i")} }}',
                           f'{call("n")}; {call("5 * n")}; {call(0)}')
        self.lines.append(f'blit {name}(n in 0..4) {{ {body} }}')
        self.calls.append((name, 3))

    def add_list(self, count):
        self.parameters = None
        body = [self.statement(self.bitmap((10, 50), (2, 5)), ANYWHERE) for _ in range(count)]
        self.lines += ['copper list { allow("cut-value", "open-outline") {', *body, '} }']


if __name__ == '__main__':
    print(Program(int(sys.argv[1])).source_text)
