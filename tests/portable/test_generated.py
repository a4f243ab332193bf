"""Generated C, compiled and run, beside the model and the simulated a500.

A build compares the plan with the model, and `blitc run` runs that plan. So compiled code that
leaves the same bytes as `blitc run` agrees with the model.
"""
import os
import random
from pathlib import Path

from random_programs import Buffer, Program, random_program
from support import EXAMPLES, Case, read_png

SEEDS = range(int(os.environ.get('BLITC_PORTABLE_SEEDS', 1)))
STRICT = ['-std=c99', '-pedantic', '-Wall', '-Wextra', '-Wconversion', '-Wshadow', '-Werror']
MACHINES = {
    'sanitized': (['gcc', '-O0', '-fsanitize=address,undefined', '-fno-sanitize-recover=all'], []),
    'optimized': (['gcc', '-O2'], []),
    'big-endian': (['m68k-linux-gnu-gcc', '-O0', '-static'], ['qemu-m68k']),
}
DRIVER = '''#include "module.h"
#include <stdio.h>
#define LOAD(b) for (size_t i = 0; i < sizeof b / sizeof *b; i++) { unsigned long v = 0; \\
    for (size_t k = 0; k < sizeof *b; k++) { v |= (unsigned long)getc(in) << 8 * k; } b[i] = v; }
#define DUMP(b) for (size_t i = 0; i < sizeof b / sizeof *b; i++) { \\
    for (size_t k = 0; k < sizeof *b; k++) { putc((unsigned long)b[i] >> 8 * k, out); } }
int main(void) {
    FILE *in = fopen("in.bin", "rb"), *out = fopen("out.bin", "wb");
    %s
    return fclose(in) || fclose(out);
}
'''


def swapped(data):
    return bytes(data[i ^ 1] for i in range(len(data)))


class Generated(Case):
    def start(self, program):
        self.program = program
        self.calls = [f'{name}({", ".join(map(str, arguments))})' for name, arguments in program.calls]
        self.noise = {buffer.name: random.Random(buffer.name).randbytes(buffer.size)
                      for buffer in program.buffers}
        self.write('module.blit', program.text)
        self.blitc('build', 'module.blit', '--target', 'portable', '-o', 'module.c', '-o', 'module.h')

    def simulated(self, target, convert=bytes):
        flags = [word for call in self.calls for word in ('--call', call)]
        for name, noise in self.noise.items():
            self.write(f'{name}.in', convert(noise))
            flags += ['--load', f'{name}={name}.in', '--dump', f'{name}={name}.out']
        self.blitc('run', 'module.blit', '--target', target, '--no-verify', *flags)
        return {name: convert(self.read(f'{name}.out')) for name in self.noise}

    def compiled(self, machine):
        compiler, runner = MACHINES[machine]
        steps = [f'LOAD({name})' for name in self.noise] + ['module_init()', *self.calls]
        self.write('main.c', DRIVER % ''.join(f'{step};\n' for step in
                                              steps + [f'DUMP({name})' for name in self.noise]))
        self.write('in.bin', b''.join(self.noise.values()))
        self.command(*compiler, *STRICT, '-c', 'module.c')
        self.command(*compiler, '-O0', '-fno-sanitize=all' if runner else '-w', 'main.c', 'module.o')
        self.command(*runner, './a.out')
        with open(self.folder / 'out.bin', 'rb') as out:
            return {name: out.read(len(noise)) for name, noise in self.noise.items()}

    def assert_same(self, actual, expected, label):
        self.assertEqual([name for name in expected if actual[name] != expected[name]], [], label)

    def check(self, program, machines, has_a500=False):
        self.start(program)
        expected = self.simulated('portable')
        self.assertNotEqual(expected, self.noise)
        for machine in machines:
            self.assert_same(self.compiled(machine), expected, machine)
        if has_a500:
            self.assert_same(self.simulated('a500', swapped), expected, 'a500')

    def test_stencil(self):
        places = [(-20, -11), (-3, 2), (0, 0), (15, 40), (333, 697), (990, 100), (1023, 767)]
        calls = [('spray', place) for place in places]
        program = Program((EXAMPLES / 'stencil.blit').read_text(), [Buffer('page', 2, 128 * 768)],
                          calls + [('nudge', ())] + calls[3:5])
        self.check(program, MACHINES, has_a500=True)

    def test_routines_and_awkward_names(self):
        buffers = [Buffer('left', 2, 160), Buffer('row', 2, 160), Buffer('seen', 1, 72),
                   Buffer('notes', 2, 16), Buffer('bytes', 1, 6)]
        calls = [('scene', (step,)) for step in (-7, 0, 33, 5)]
        self.check(Program((Path(__file__).parent / 'routines.blit').read_text(), buffers, calls), MACHINES)

    def test_your_own_buffers_and_routines_link(self):
        self.write('x.blit', '''target portable
            extern bitmap theirs(16, 1, planes: 1)
            extern blit notify(n in 0..100)
            palette tones([#102030, $f00])
            blit main(n in 0..10) { theirs[n, 0, 2, 1] = 1; notify(n + 1); result(n * 2) }''')
        self.write('main.c', '''#include "x.h"
            uint16_t p_theirs[1];
            static int told;
            void p_notify(int n) { told = n; }
            int main(void) {
                return !(p_x_main(4) == 8 && told == 5 && p_theirs[0] == 0x0c00 && p_tones[1] == 0xff0000);
            }''')
        self.blitc('build', 'x.blit', '--prefix', 'p_', '-o', 'x.c', '-o', 'x.h')
        self.command('gcc', *STRICT, '-ffreestanding', '-c', 'x.c')
        self.command('gcc', *STRICT, 'main.c', 'x.o')
        self.command('./a.out')

    def test_run_shows_the_bitmap_written_last(self):
        self.write('x.blit', '''target portable
            bitmap first(5, 5, planes: 1)
            bitmap second(2, 1, format: rgb565, buffers: 2)
            blit draw() { first = 1; flip(second); second[1, 0, 1, 1] = #ff00ff; flip(second) }''')
        self.blitc('run', 'x.blit', '--call', 'draw()', '-o', 'x.png')
        self.assertEqual(read_png(self.folder / 'x.png'), (2, 1, b'\0\0\0\xff\0\xff'))

    def test_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.check(random_program(seed, 40), ['sanitized', 'big-endian'])

    def test_random_planar_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.check(random_program(seed, 12, is_planar=True), MACHINES, has_a500=True)

    def test_plans_of_more_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.start(random_program(1000 + seed, 100))
