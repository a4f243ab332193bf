"""C and ELF objects, built by the GNU tools and run in FS-UAE, leave the simulator's memory.

BLITC_C_PROGRAMS sets how many random programs are tried, and BLITC_C_SEED the first seed.
"""
import json
import os
import random
import re
from pathlib import Path

from blitter.programs import Program
from gnu import GNU, ORIGIN, Toolchain, amiga_examples, outputs, target_of
from support import EXAMPLES, read_png, uae

MIXED = Path(__file__).parent / 'mixed.blit'
CALLS = ['draw(-7, -3)', 'draw(85, 40)', 'draw(33, 17)', 'shift(3, 20, 41)', 'shift(30, 1, 49)',
         'pattern(screen, 29)', 'stroke(149, 3)', 'stroke(-20, 99)', 'stroke(41, -50)', 'many(7)',
         'many(0)', 'sums(0, -32767, 259)', 'sums(12, 12345, -77)', 'swap_back()', 'swap_back()']
BUFFERS = ['screen', 'back', 'outline', 'words', 'bytes', 'large']

CONVERSIONS = '''target a1200
bitmap chunky(64, 8, format: index8) = [(x * 37 + y * y * 11) & 15 for y in 0..8 for x in 0..64]
bitmap copy(64, 8, format: index8) = [(x * 37 + y * y * 11) & 15 for y in 0..8 for x in 0..64]
bitmap first(64, 8, planes: 4)
bitmap second(64, 8, planes: 4)
c2p by_cpu(64, 8, planes: 4)
c2p behind(64, 8, planes: 4, using: blitter, background: true)
'''


def in_c(calls):
    return ''.join(call + '; ' for call in calls)


def buffers_in(chip, symbols, like):
    """As the simulator gives them: of a buffer that has several copies, the hidden one."""
    def address_of(name):
        pointer = symbols.get(name + '_hidden')
        return int.from_bytes(chip[pointer:pointer + 4], 'big') if pointer else symbols[name]

    return {name: chip[address_of(name):][:len(contents)] for name, contents in like.items()}


class Running(Toolchain):
    def simulate(self, source, calls, buffers, *options):
        self.blitc('run', source, '--no-verify', *options, *[f'--call={call}' for call in calls],
                   *[f'--dump={name}={name}.raw' for name in buffers])
        return {name: self.read(name + '.raw') for name in buffers}

    def assert_same_memory(self, image, symbols, expected, target='a500'):
        chip = uae.run(binary=image, target=target).chip
        found = buffers_in(chip, symbols, expected)
        self.assertTrue(any(any(contents) for contents in expected.values()))
        self.assertEqual([name for name in expected if found[name] != expected[name]], [])
        return chip


class SameMemory(Running):
    def test_c_and_objects(self):
        expected = self.simulate(MIXED, CALLS, BUFFERS)
        self.blitc('build', MIXED, '--no-verify', '--format', 'elf', '--syntax', 'gas',
                   *outputs('mixed.c', 'mixed.h', 'mixed.o', 'mixed.s'))
        self.command(GNU + 'as', '-m68000', '-o', 'gas.o', 'mixed.s')
        statements = in_c(CALLS) + 'recolor(0x123); view_bars[3].value = 0x456;'
        for words in (['-O0', '-std=c89', 'mixed.c'], ['-O2', 'mixed.c'],
                      ['-Os', '-mshort', 'mixed.c'], ['-O0', '-DMIXED_ASSEMBLY=1', 'mixed.o'],
                      ['-O2', '-DMIXED_ASSEMBLY=1', 'gas.o']):
            with self.subTest(words):
                image, symbols = self.link('mixed', statements, *words)
                chip = self.assert_same_memory(image, symbols, expected)
                self.assertRegex(chip[symbols['view']:][:400].hex(), '01800123.{8}01800456')

    def test_chunky_to_planar_also_in_the_background(self):
        source = self.write('convert.blit', CONVERSIONS)
        expected = self.simulate(source, ['by_cpu(chunky, first)', 'behind(copy, second)'],
                                 ['first', 'second'])
        self.blitc('build', source, '--no-verify', '--format', 'elf',
                   *outputs('convert.c', 'convert.h', 'convert.o'))
        statements = ('*(const void *volatile *)0x6c = behind_interrupt;'
                      'behind_start(copy, second); by_cpu(chunky, first); behind_finish();')
        for words in (['convert.c'], ['-DCONVERT_ASSEMBLY=1', 'convert.o']):
            with self.subTest(words):
                program = self.link('convert', statements, '-O2', '--param=min-pagesize=0', *words)
                self.assert_same_memory(*program, expected, 'a1200')

    def test_extern_buffers_and_routines(self):
        source = self.write('game.blit', '''
            extern bitmap theirs(32, 2, planes: 1)
            extern blit twice(n in 0..100)
            blit play(x in 0..8) { theirs[clamp(twice(x), 0, 16), 1, 8, 1] = 1 }''')
        self.blitc('build', source, *outputs('game.c', 'game.h'))
        definitions = 'BLITC_CHIP unsigned short theirs[4]; short twice(short n) { return n + n; }'
        program = self.link('game', 'play(6);', '-O2', '-Wno-conversion', 'game.c',
                            declarations=definitions)
        self.assert_same_memory(*program, {'theirs': bytes.fromhex('00000000 000ff000')})

    def test_random_programs(self):
        first = int(os.environ.get('BLITC_C_SEED', 0))
        for seed in range(first, first + int(os.environ.get('BLITC_C_PROGRAMS', 2))):
            with self.subTest(seed=seed):
                self.try_program(Program(seed, routines=20, copper_statements=0), seed)

    def try_program(self, program, seed):
        source = self.write('drawn.blit', program.source_text)
        self.blitc('build', source, '--no-verify', *outputs('drawn.c', 'drawn.h'), '--map=map.json')
        calls = [f'{name}({", ".join(map(str, rest))})' for name, *rest in program.calls]
        image, symbols = self.link('drawn', in_c(calls), ('-O2', '-O1')[seed % 2], 'drawn.c')
        image, sizes = bytearray(image), json.loads(self.read('map.json'))['symbols']
        for name in program.noisy:
            noise = random.Random(name).randbytes(sizes[name]['size'])
            image[symbols[name] - ORIGIN:symbols[name] - ORIGIN + len(noise)] = noise
            self.write(name + '.in', noise)
        expected = self.simulate(source, calls, program.noisy, '--frames=0',
                                 *[f'--load={name}={name}.in' for name in program.noisy])
        self.assert_same_memory(bytes(image), symbols, expected, program.target)


class Header(Toolchain):
    def test_the_header_for_c_does_not_link_with_the_assembly(self):
        common = ['build', MIXED, '--no-verify', '--format', 'elf']
        self.blitc(*common, '-o', 'mixed.o')
        self.blitc(*common, '-o', 'mixed.h')
        with self.assertRaisesRegex(AssertionError, 'mixed_is_c'):
            self.link('mixed', 'draw(1, 2);', '-O2', 'mixed.o')
        self.blitc(*common, *outputs('mixed.o', 'mixed.h'))
        self.link('mixed', 'draw(1, 2);', '-O2', 'mixed.o')

    def test_gcc_cannot_define_a_routine_that_gets_its_arguments_in_registers(self):
        self.write('game.blit', 'extern blit note(n in 0..9)\nblit play() { note(1) }')
        self.blitc('build', 'game.blit', '--format', 'elf', *outputs('game.o', 'game.h'))
        with self.assertRaisesRegex(AssertionError, 'redeclared as different kind'):
            self.link('game', 'play();', 'game.o', declarations='void note(short n) { (void)n; }')


class Examples(Running):
    def test_the_c_of_every_example_compiles_and_its_demo_draws_the_same(self):
        for example in amiga_examples():
            with self.subTest(example.name):
                self.try_example(example.read_text())

    def try_example(self, text):
        text, has_demo = re.subn(r'(?m)^demo \{', 'demo(frames: 3) {', text)
        source = self.write('show.blit', text)
        self.blitc('build', source, '--no-verify', '-I', EXAMPLES, '--format', 'elf',
                   *outputs('show.c', 'show.h', 'show.o'))
        self.write('calls.c', '#define SHOW_ASSEMBLY 1\n#include "show.h"\n')
        self.write('both.c', '#include "show.h"\n#include "show.c"\n')
        self.gcc('-fsyntax-only', 'calls.c')
        program = self.link('show', 'show_demo();' * has_demo, '-O1', 'both.c')
        bitmaps = re.findall(r'(?m)^bitmap (\w+)', text)
        if not has_demo or not bitmaps:
            return
        expected = self.simulate(source, [], bitmaps, '-I', EXAMPLES)
        self.assert_same_memory(*program, expected, target_of(text))

    def test_a_demo_in_c_shows_the_simulators_picture(self):
        source = self.write('show.blit', '''
            bitmap screen(320, 256, planes: 2, buffers: 2)
            palette colors([$000, $f00, $0f0, $00f])
            copper view { display(screen, palette: colors) }
            demo(frames: 8) {
                start(view)
                every frame {
                    screen = 0
                    screen[min(frame, 2) * 21, 30, 100, 50] = 2
                    flip(screen)
                }
            }''')
        self.blitc('run', source, '--frames', '6', '-o', 'show.png')
        self.blitc('build', source, '--no-verify', *outputs('show.c', 'show.h'))
        image, _ = self.link('show', 'show_demo();', '-O2', 'show.c')
        uae.assert_same_picture(uae.run(binary=image, screenshot=True).screen.window(),
                                read_png(self.folder / 'show.png'))
