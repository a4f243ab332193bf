"""Every display mode and example shows the same in the simulator and in FS-UAE, pixel for pixel.

A file in modes/ names its targets in its first line, and has a list `view` and a routine `prepare`.
The build itself checks the simulator's picture against the source.
"""
import json
import os
import random
import re
import struct
from pathlib import Path

from programs import Program
from support import EXAMPLES, Case, read_png, uae

MODES = Path(__file__).parent / 'modes'
ORIGIN = 0x2000
STUB_SIZE = 0x100
# Where the picture is, if not at the standard corner.
CORNERS = {'overscan': {'column': 0x61, 'line': 32}, 'open_window': {'column': 0x71}}
RANDOM_LISTS = int(os.environ.get('BLITC_COPPER_LISTS', '4'))
RANDOM_PROGRAMS = int(os.environ.get('BLITC_COPPER_PROGRAMS', '6'))


def stub(symbols, module, dma):
    """Calls init and prepare, starts the list, and holds the picture for eight frames."""
    def call(name):
        return bytes.fromhex('4eb9') + struct.pack('>I', symbols[name]['address'])
    code = (bytes.fromhex('4df900dff000 3d7c82400096')
            + call(f'{module}_init') + call('prepare')
            + bytes.fromhex('082e00060002 66f8')                      # wait for the blitter
            + bytes.fromhex('2d7c') + struct.pack('>IH', symbols['view']['address'], 0x80)
            + bytes.fromhex('3d7c0020009c 082e0005001f 67f8')         # wait for a frame to begin
            + bytes.fromhex('3d7c') + struct.pack('>HH', dma, 0x96)
            + bytes.fromhex('7e07 3d7c0020009c 082e0005001f 67f8 51cffff0 4e75'))
    return code.ljust(STUB_SIZE, b'\0')


class Witness(Case):
    def compare(self, source, target, **corner):
        name, text = source.stem, source.read_text()
        self.blitc('build', source, '--target', target, '-I', MODES, '--org', ORIGIN + STUB_SIZE,
                   '-o', 'out.bin', '--map', 'out.json')
        self.blitc('run', source, '--target', target, '-I', MODES, '--call', 'prepare()',
                   '--frames', 4, '-o', 'out.png')
        symbols = json.loads(self.read('out.json'))['symbols']
        image = stub(symbols, name, 0x83e0) + self.read('out.bin')
        screen = uae.run(binary=image, org=ORIGIN, target=target, screenshot=True).screen
        ours = read_png(self.folder / 'out.png')
        if 'superhires' in text:
            ours = uae.sample_super_hires(ours)
        theirs = screen.window(*ours[:2], hires='hires' in text,
                               interlaced=bool(re.search('interlace: (true|1)', text)),
                               **CORNERS.get(name, corner))
        self.assertGreater(len(set(ours[2])), 2)
        uae.assert_same_picture(ours, theirs)

    def test_modes(self):
        for source in sorted(MODES.glob(os.environ.get('BLITC_COPPER_MODE', '*') + '.blit')):
            for target in source.read_text().partition('\n')[0].split()[2:]:
                with self.subTest(mode=source.stem, target=target):
                    self.compare(source, target)

    def compare_example(self, name, targets):
        """The executable for the example's own target must look the same on later machines."""
        source = EXAMPLES / f'{name}.blit'
        self.blitc('build', source, '-D', 'SPEED=0', '--no-verify', '-o', 'out.exe')
        self.blitc('run', source, '-D', 'SPEED=0', '--frames', 5, '-o', 'out.png')
        ours = read_png(self.folder / 'out.png')
        self.assertGreater(len(set(ours[2])), 8)

        def theirs(screen):
            return screen.window(*ours[:2], hires=ours[0] == 640)

        for target in targets:
            with self.subTest(example=name, target=target):
                run = uae.run(exe=self.read('out.exe'), until=lambda screen: theirs(screen) == ours,
                              target=target)
                uae.assert_same_picture(ours, theirs(run.screen))

    def test_examples(self):
        for name in ('copper_bars', 'parallax', 'plasma', 'rainbow'):
            self.compare_example(name, ('a500', 'a1200'))
        self.compare_example('aga_sprites', ('a1200',))

    def test_random_lists_with_writes_in_mid_line(self):
        for seed in range(RANDOM_LISTS):
            target = ('a500', 'a1200')[seed % 2]
            with self.subTest(seed=seed, target=target):
                self.compare(self.write('mixed.blit', random_list(seed, target)), target)

    def test_random_programs(self):
        """Without HAM: on a line that has a new colour 0, FS-UAE starts from the old one."""
        compared = 0
        for seed in range(RANDOM_PROGRAMS):
            program = Program(seed, may_use_ham=False)
            source = self.write('mixed.blit', str(program))
            if self.blitc('build', source, '--target', program.target, '-I', MODES, '--no-verify',
                          '-Werror=wait-range', '-o', 'out.i', status=None).returncode == 0:
                with self.subTest(seed=seed):
                    self.compare(source, program.target, line=program.corners[0][1],
                                 column=min(column for column, _ in program.corners))
                    compared += 1
        self.assertGreater(compared, RANDOM_PROGRAMS // 2)


def random_list(seed, target):
    """Bands of each depth, with colours written at random places and about line 255."""
    chance = random.Random(seed)
    depths = list(range(1, 9 if target == 'a1200' else 7))
    chance.shuffle(depths)
    height = 256 // len(depths)
    lines = ['include "pictures.inc"']
    lines += [f'bitmap band{depth}(320, {height - 8}, planes: {depth})' for depth in depths]
    lines += ['blit prepare() {', *(f'band{depth} = tile(grain) & 3' for depth in depths), '}']
    lines += ['copper view {', 'for i in 0..4 { COLOR[i] = ink(i) }']
    tops = [52 + height * index for index in range(len(depths))]
    for depth, top in zip(depths, tops):
        fetch = f', fetch: {chance.choice((16, 32, 64))}' if target == 'a1200' else ''
        lines.append(f'display(band{depth}, line: {top if top > 52 else 44}{fetch})')
    for line in range(45, 298):
        # The lines on which a display is set up are left to that; those after have no planes.
        busy = [top - 8 + step for top in tops[2:] for step in (-1, 0, 1, 7, 8)]
        if line in busy + [tops[1] - 16 + step for step in (-1, 0, 1, 15, 16)]:
            continue
        if chance.random() < 0.5 or 254 <= line <= 256:
            lines.append(f'wait({line}, {chance.randrange(8, 200)})')
            lines += [f'COLOR0{chance.randrange(4)} = {chance.randrange(4096)}'
                      for _ in range(chance.randrange(1, 4))]
    return '\n'.join(lines + ['}\n'])
