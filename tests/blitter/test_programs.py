"""Whole programs give the same bytes in the model, the simulator and FS-UAE.

BLITC_BLIT_PROGRAMS sets how many random programs are tried, and BLITC_BLIT_SEED the first seed.
"""
import json
import os
import random
import struct
import sys
from pathlib import Path

from support import Case, uae

sys.path.insert(0, str(Path(__file__).parent))
import programs  # noqa: E402

ORIGIN = 0x2000
DRIVER_SIZE = 0x100


def driver(symbols):
    """Turns on blitter DMA, calls the module's init and everything(), and waits for the last blit."""
    def call(name):
        return bytes.fromhex('4eb9') + struct.pack('>I', symbols[name]['address'])
    return (bytes.fromhex('4df900dff000 3d7c82400096') + call('program_init') + call('everything') +
            bytes.fromhex('082e00060002 66f8 4e75')).ljust(DRIVER_SIZE, b'\0')


class Agreement(Case):
    def assert_agreement(self, text, target, noisy):
        """The build compares the simulator with the model; the rest, the simulator with FS-UAE."""
        self.write('program.blit', text)
        self.blitc('build', 'program.blit', '-o', 'program.bin', '--org', ORIGIN + DRIVER_SIZE,
                   '--map', 'program.json')
        symbols = json.loads(self.read('program.json'))['symbols']
        image = bytearray(driver(symbols) + self.read('program.bin'))
        noise, options = random.Random(len(text)), []
        for name in noisy:
            start, data = symbols[name]['address'] - ORIGIN, noise.randbytes(symbols[name]['size'])
            image[start:start + len(data)] = data
            self.write(f'{name}.in', data)
            options += ['--load', f'{name}={name}.in', '--dump', f'{name}={name}.out']
        self.blitc('run', 'program.blit', '--call', 'everything()', *options)
        chip = uae.run(binary=bytes(image), org=ORIGIN, target=target).chip
        for name in noisy:
            start, size = symbols[name]['address'], symbols[name]['size']
            self.assertEqual(chip[start:start + size], self.read(f'{name}.out'), f'{name} in FS-UAE')

    def test_random_programs(self):
        first = int(os.environ.get('BLITC_BLIT_SEED', 0))
        for seed in range(first, first + int(os.environ.get('BLITC_BLIT_PROGRAMS', 4))):
            target = ('a500', 'a1200')[seed % 2]
            with self.subTest(seed=seed):
                program = programs.generate(seed, target, routines=60, lists=6)
                self.assert_agreement(program.text(), target, program.noisy)

    def test_all_minterms(self):
        """Each of three aligned sources, and of two shifted sources and the destination."""
        lines = ['bitmap one(64, 2, planes: 1)', 'bitmap two(64, 2, planes: 1)',
                 'bitmap three(64, 2, planes: 1)', 'bitmap page(128, 512, planes: 1)', 'blit everything() {']
        for minterm in range(256):
            for place, inputs in ((f'0, {2 * minterm}, 48, 2', ('one[0, 0]', 'two[16, 0]', 'three[0, 0]')),
                                  (f'69, {2 * minterm}, 41, 2', ('one[3, 0]', 'two[12, 0]', 'old'))):
                terms = ['(' + ' & '.join('~' * (~row >> (2 - i) & 1) + source for i, source in enumerate(inputs)) + ')'
                         for row in range(8) if minterm >> row & 1]
                lines.append(f'page[{place}] = {" | ".join(terms) or 0}')
        for target in ('a500', 'a1200'):
            self.assert_agreement('\n'.join([f'target {target}', *lines, '}']), target,
                                  ['one', 'two', 'three', 'page'])

    def test_all_alignments(self):
        """Constant and run-time, of a copy and of a masked copy."""
        text = '''
            bitmap from(64, 2, planes: 2)
            bitmap page(256, 512, planes: 1)
            blit copy(s in 0..16, d in 0..16, y in 0..511) {
                page[128 + d, y, 21, 2] = from.plane(0)[s, 0]
                page[192 + d, y, 37, 2] = from.plane(0)[s, 0] through from.plane(1)[s, 0]
            }
            blit everything() {
                for s in 0..16 { for d in 0..16 {
                    let y = 2 * (16 * s + d)
                    page[d, y, 21, 2] = from.plane(0)[s, 0]
                    page[64 + d, y, 37, 2] = from.plane(0)[s, 0] through from.plane(1)[s, 0]
                    copy(s, d, y)
                } }
            }
        '''
        for target in ('a500', 'a1200'):
            self.assert_agreement(f'target {target}\n{text}', target, ['from', 'page'])
