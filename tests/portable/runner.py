"""Runs a program's calls from the same noise, as compiled C and on blitc's simulators."""
import os
import random

from support import Case

SEEDS = range(*map(int, os.environ.get('BLITC_PORTABLE_SEEDS', '1').split('..')))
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
BIG_ENDIAN_TARGETS = ['a500', 'a1200']


def in_order_of(target, buffer, data):
    """Between little-endian bytes and the target's, either way."""
    swap = buffer.unit - 1 if target in BIG_ENDIAN_TARGETS else 0
    return bytes(data[i ^ swap] for i in range(len(data)))


class Runner(Case):
    """Results are {buffer's name: its bytes, little-endian}."""

    def start(self, program):
        self.buffers = program.buffers
        self.calls = [f'{name}({", ".join(map(str, values))})' for name, values in program.calls]
        self.noise = {buffer.name: random.Random(buffer.name).randbytes(buffer.size)
                      for buffer in program.buffers}
        self.write('module.blit', program.text)
        self.blitc('build', 'module.blit', '--target', 'portable', '-o', 'module.c',
                   '-o', 'module.h')

    def simulated(self, target):
        flags = [word for call in self.calls for word in ('--call', call)]
        for buffer in self.buffers:
            name = buffer.name
            self.write(f'{name}.in', in_order_of(target, buffer, self.noise[name]))
            flags += ['--load', f'{name}={name}.in', '--dump', f'{name}={name}.out']
        self.blitc('run', 'module.blit', '--target', target, '--no-verify', *flags)
        return {buffer.name: in_order_of(target, buffer, self.read(f'{buffer.name}.out'))
                for buffer in self.buffers}

    def compiled(self, machine):
        compiler, emulator = MACHINES[machine]
        steps = ([f'LOAD({name})' for name in self.noise] + ['module_init()', *self.calls] +
                 [f'DUMP({name})' for name in self.noise])
        self.write('main.c', DRIVER % ''.join(f'{step};\n' for step in steps))
        self.write('in.bin', b''.join(self.noise.values()))
        self.command(*compiler, *STRICT, '-c', 'module.c')
        self.command(*compiler, '-O0', '-w', 'main.c', 'module.o')
        self.command(*emulator, './a.out')
        with open(self.folder / 'out.bin', 'rb') as out:
            return {name: out.read(len(noise)) for name, noise in self.noise.items()}

    def check(self, program, machines, targets=()):
        """A build compares the plan with the model, and `blitc run` runs that plan. So whatever
        leaves the same bytes as `blitc run` agrees with the model."""
        self.start(program)
        expected = self.simulated('portable')
        self.assertNotEqual(expected, self.noise)
        for name in [*machines, *targets]:
            with self.subTest(name):
                actual = self.compiled(name) if name in MACHINES else self.simulated(name)
                self.assertEqual([key for key in expected if actual[key] != expected[key]], [])
