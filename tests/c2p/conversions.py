"""A c2p declaration, what docs/c2p.md says it means, and ways to run the compiled routine."""
import json
import random
from dataclasses import dataclass
from typing import Optional

from support import BUILD, Case

ORG = 0x10000
HAM12 = 'r3g3b3b3 r0g0b0b0 r2g2b2b2 r1g1b1b1'
HAM15 = 'r4g4b4r5 r1g1b1g5 r3g3b3b5 r2g2b2b5'

# The fields of each format, from its highest bit.
FORMATS = {'rgb444': '-4 r4 g4 b4', 'rgb555': '-1 r5 g5 b5', 'rgb565': 'r5 g6 b5',
           'argb8888': '-8 r8 g8 b8', 'rgba8888': 'r8 g8 b8 -8', 'bgra8888': 'b8 g8 r8 -8'}


def bit_string(data):
    return format(int.from_bytes(data, 'big'), f'0{8 * len(data)}b')


def byte_string(bits):
    return int(bits, 2).to_bytes(len(bits) // 8, 'big')


@dataclass
class Conversion:
    width: int
    height: int
    planes: Optional[int] = None
    pixel: tuple = (1, 1)
    layout: str = 'planar'
    using: str = 'cpu'
    mode: Optional[str] = None
    bits: Optional[str] = None
    format: Optional[str] = None
    unused: str = 'zero'
    order: Optional[list] = None
    window: Optional[tuple] = None  # x, y, and the bitmap's width and height
    gap: int = 0                    # bytes between chunky rows
    extra: str = ''                 # further arguments
    plan: str = ''

    def __post_init__(self):
        self.data_planes = {'ham6': 4, 'ham8': 6, None: self.planes}[self.mode]
        self.depth = self.data_planes + (2 if self.mode else 0)
        self.across, self.down = 4 if self.mode else self.pixel[0], self.pixel[1]
        self.names = self.read_names()
        self.row_bytes = self.width * len(self.names) // 8
        self.x, self.y, self.screen_width, self.screen_height = \
            self.window or (0, 0, self.width * self.across, self.height * self.down)
        self.chunky_size = (self.row_bytes + self.gap) * self.height - self.gap
        self.planes_size = self.screen_width // 8 * self.screen_height * self.depth

    def read_names(self):
        """Each bit's (letter, weight), highest first, or None if it is unused."""
        if self.bits:
            letters = iter(self.bits.replace(' ', ''))
            names = [None if c == '-' else (c, int(next(letters))) for c in letters]
        elif self.mode:
            names = [None if field[0] == '-' else (field[0], self.data_planes - 1 - i)
                     for field in FORMATS[self.format].split() for i in range(int(field[1]))]
        else:
            names = [('p', weight) for weight in range(4 if self.format == 'index4' else 8)][::-1]
        return [name if name and 0 <= name[1] < self.data_planes else None for name in names]

    def source(self, name='convert'):
        """Declares the c2p, a table `chunky` and a bitmap `screen`."""
        words = {'planes': self.planes, 'pixel': self.pixel, 'using': self.using,
                 'mode': self.mode, 'bits': self.bits and f'"{self.bits}"', 'format': self.format,
                 'unused': self.unused, 'order': self.order,
                 'chunky_stride': self.gap and self.row_bytes + self.gap,
                 **({'into': 'screen', 'at': (self.x, self.y)} if self.window
                    else {'layout': self.layout})}
        arguments = ''.join(f', {key}: {value}' for key, value in words.items() if value)
        memory = '(memory: chip)' if self.using == 'blitter' else ''
        return (f'table chunky{memory}: u8[{self.chunky_size}]\n'
                f'bitmap screen({self.screen_width}, {self.screen_height}, planes: {self.depth}, '
                f'layout: {self.layout})\n'
                f'c2p {name}({self.width}, {self.height}{arguments}{self.extra}) {self.plan}\n')

    def random_buffers(self, seed=1):
        """Noise for the chunky source, as far as the declaration allows, and for the planes."""
        noise = random.Random(seed)
        is_free = self.unused == 'any' or (self.mode and self.format)
        pixel = ''.join('1' if name or is_free else '0' for name in self.names)
        mask = ((pixel * self.width + '1' * 8 * self.gap) * self.height)[:8 * self.chunky_size]
        chunky = noise.getrandbits(len(mask)) & int(mask, 2)
        return chunky.to_bytes(self.chunky_size, 'big'), noise.randbytes(self.planes_size)

    def places(self, weight):
        """For each screen pixel of a source pixel, the index in `names` of its bit, or None."""
        listed = [i for i, name in enumerate(self.names) if name and name[1] == weight]
        if not self.mode:
            return listed * self.across
        if not listed:
            return []
        channels = self.channels()
        first = [next((i for i in listed if self.names[i][0] == c), None) for c in channels]
        places = listed + first[len(listed):] if len(listed) >= 3 else first
        if 'inexact' in self.extra:
            is_run = len(listed) >= 3 and listed[2] == listed[0] + 2 < len(self.names) - 1
            places[3] = listed[2] + 1 if is_run else None
        return places

    def channels(self):
        """The channel that each of a HAM pixel's four screen pixels modifies."""
        weights = [[name[0] for name in self.names if name and name[1] == weight]
                   for weight in reversed(range(self.data_planes))]
        most = max(weights, key=len)
        letters = (most + most[-1:])[:4] if len(most) >= 3 else list('rgbb')
        return letters[:3] + [letters[0 if 'inexact' in self.extra else 3]]

    def pixels_in_order(self, row):
        if not self.order:
            return row
        size, run = len(self.names), len(self.order)
        stored = [x - x % run + self.order.index(x % run) for x in range(self.width)]
        return ''.join(row[size * at:size * (at + 1)] for at in stored)

    def plane_row(self, row, places):
        bits = [''] * (self.width * self.across)
        for k, place in enumerate(places):
            column = '0' * self.width if place is None else row[place::len(self.names)]
            bits[k::self.across] = column
        return byte_string(''.join(bits))

    def offset(self, plane, y):
        y += self.y
        row = y * self.depth + plane if self.layout == 'interleaved' else \
            plane * self.screen_height + y
        return (row * self.screen_width + self.x) // 8

    def converted(self, chunky, before):
        planes = bytearray(before)
        weights = {weight: self.places(weight) for weight in range(self.data_planes)}
        for y in range(self.height):
            start = y * (self.row_bytes + self.gap)
            row = self.pixels_in_order(bit_string(chunky[start:start + self.row_bytes]))
            for weight, places in weights.items():
                data = self.plane_row(row, places) if places else b''
                for copy in range(self.down):
                    at = self.offset(weight + (2 if self.mode == 'ham8' else 0),
                                     y * self.down + copy)
                    planes[at:at + len(data)] = data
        return bytes(planes)


class ConversionCase(Case):
    def build(self, source, target):
        """Leaves c2p.bin and c2p.s, and returns the symbols' addresses."""
        self.write('c2p.blit', source)
        done = self.blitc('build', 'c2p.blit', '--target', target, '--org', ORG, '-o', 'c2p.bin',
                          '-o', 'c2p.s', '--map', 'c2p.json')
        self.assertIn('proved for all inputs', done.stdout + done.stderr)
        symbols = json.loads(self.read('c2p.json'))['symbols']
        return {name: symbol['address'] for name, symbol in symbols.items()}

    def write_buffers(self, conversion):
        """Returns what the planes must become."""
        chunky, planes = conversion.random_buffers()
        self.write('chunky.raw', chunky)
        self.write('planes.raw', planes)
        return conversion.converted(chunky, planes)

    def run_in_unicorn(self, conversion, target, entry):
        """Checks the planes, and returns how often the instruction at each address ran."""
        expected = self.write_buffers(conversion)
        cpu = '68000' if target in ('a500', 'a600') else '68020'
        done = self.command(BUILD / 'tests/c2p/tool_unicorn', cpu, 'c2p.bin', entry, 'chunky.raw',
                            'planes.raw', 'after.raw')
        self.assertTrue(self.read('after.raw') == expected, 'wrong planes under Unicorn')
        return dict(map(int, line.split()) for line in done.stdout.splitlines())

    def run_in_simulator(self, conversion, target, *words):
        expected = self.write_buffers(conversion)
        self.blitc('run', 'c2p.blit', '--target', target, '--no-verify', *words,
                   '--load', 'chunky=chunky.raw', '--load', 'screen=planes.raw',
                   '--dump', 'screen=after.raw')
        self.assertTrue(self.read('after.raw') == expected, 'wrong planes on the simulator')
