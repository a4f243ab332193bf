"""C for the Amiga and the other outputs for foreign tools, built by GNU tools and run in FS-UAE."""
import re
from pathlib import Path

from support import EXAMPLES, Case, read_png, uae

HERE = Path(__file__).parent
WARNINGS = ['-Wall', '-Wextra', '-Wconversion', '-Wshadow', '-Wmissing-prototypes', '-pedantic',
            '-Werror']
# Zeroed data is part of the image, and there is no library.
SCRIPT = '''SECTIONS {
    all 0x2000 : { *(.start) *(.text* .rodata* .data* .bss* COMMON *.MEMF_CHIP .*_code .*_data .*_bss) LONG(0) }
    /DISCARD/ : { *(.note* .comment) }
}'''
MAIN = '''#include "{module}.h"
void start(void);
__attribute__((section(".start"))) void start(void) {{
    *(volatile short *)0xdff096 = (short)0x8240;
    {module}_init();
    {statements}
    (void)*(volatile short *)0xdff002;
    while (*(volatile short *)0xdff002 & 0x4000) {{}}
}}
'''
CALLS = ['draw(-7, -3)', 'draw(85, 40)', 'draw(33, 17)', 'shift(3, 20, 41)', 'shift(30, 1, 49)',
         'pattern(screen, 29)', 'stroke(149, 3)', 'stroke(-20, 99)', 'stroke(41, -50)', 'many(7)',
         'many(0)', 'sums(0, -32767, 259)', 'sums(12, 12345, -77)', 'swap_back()', 'swap_back()']
BUFFERS = ['screen', 'back', 'outline', 'words', 'bytes', 'large']


def amiga_examples():
    return [path for path in sorted(EXAMPLES.glob('*.blit'))
            if not re.search(r'(?m)^target (firestorm|portable|xy2000)', path.read_text())]


class Building(Case):
    def gcc(self, *words):
        self.command('m68k-linux-gnu-gcc', '-m68000', '-ffreestanding', '-fno-pic', *WARNINGS, *words)

    def link(self, module, statements, *words):
        """Returns the image at $2000, and the addresses of its symbols."""
        self.write('main.c', MAIN.format(module=module, statements=statements))
        self.write('image.ld', SCRIPT)
        self.gcc('-nostdlib', '-static', '-Wl,-T,image.ld,--no-warn-rwx-segments,--build-id=none',
                 '-o', 'image.elf', 'main.c', *words)
        self.command('m68k-linux-gnu-objcopy', '-O', 'binary', 'image.elf', 'image.bin')
        names = self.command('m68k-linux-gnu-nm', 'image.elf').stdout
        return self.read('image.bin'), {name: int(address, 16) for address, name
                                        in re.findall(r'(?m)^(\w+) . (.*)', names)}

    def simulate(self, source, calls, buffers, *options):
        self.blitc('run', source, '--no-verify', *options, *[word for call in calls for word in ('--call', call)],
                   *[word for name in buffers for word in ('--dump', f'{name}={name}.raw')])
        return {name: self.read(name + '.raw') for name in buffers}

    def assert_same_memory(self, image, symbols, expected, target='a500'):
        chip = uae.run(binary=image, target=target).chip
        for name, contents in expected.items():
            self.assertTrue(any(contents), name)
            self.assertTrue(chip[symbols[name]:symbols[name] + len(contents)] == contents, name)
        return chip


class SameMemory(Building):
    def test_c_and_objects_give_the_simulators_memory(self):
        source = HERE / 'mixed.blit'
        expected = self.simulate(source, CALLS, BUFFERS)
        self.blitc('build', source, '--no-verify', '--format', 'elf', '--syntax', 'gas',
                   *[word for ending in 'chos' for word in ('-o', 'mixed.' + ending)])
        self.command('m68k-linux-gnu-as', '-m68000', '-o', 'gas.o', 'mixed.s')
        statements = ''.join(call + '; ' for call in CALLS) + 'recolor(0x123); view_bars[3].value = 0x456;'
        for words in (['-O0', '-std=c89', 'mixed.c'], ['-O2', 'mixed.c'], ['-Os', '-mshort', 'mixed.c'],
                      ['-O0', '-DMIXED_ASSEMBLY=1', 'mixed.o'], ['-O2', '-DMIXED_ASSEMBLY=1', 'gas.o']):
            with self.subTest(words):
                image, symbols = self.link('mixed', statements, *words)
                chip = self.assert_same_memory(image, symbols, expected)
                self.assertRegex(chip[symbols['view']:][:400].hex(), '01800123.{8}01800456')

    def test_chunky_to_planar(self):
        source = self.write('convert.blit', '''target a1200
            bitmap chunky(64, 8, format: index8) = [(x * 37 + y * y * 11) & 15 for y in 0..8 for x in 0..64]
            bitmap first(64, 8, planes: 4)
            bitmap second(64, 8, planes: 4)
            c2p by_cpu(64, 8, planes: 4)
            c2p by_blitter(64, 8, planes: 4, using: blitter)
            ''')
        calls = ['by_cpu(chunky, first)', 'by_blitter(chunky, second)']
        expected = self.simulate(source, calls, ['first', 'second'])
        self.blitc('build', source, '--no-verify', '-o', 'convert.c', '-o', 'convert.h')
        image, symbols = self.link('convert', '; '.join(calls) + ';', '-O2', 'convert.c')
        self.assert_same_memory(image, symbols, expected, 'a1200')

    def test_a_demo_in_c_shows_the_simulators_picture(self):
        source = self.write('show.blit', '''
            bitmap screen(320, 256, planes: 2, buffers: 2)
            palette colors([$000, $f00, $0f0, $00f])
            copper view { display(screen, palette: colors) }
            demo(frames: 8) {
                start(view)
                every frame { screen = 0; screen[min(frame, 2) * 21, 30, 100, 50] = 2; flip(screen) }
            }''')
        self.blitc('run', source, '--frames', '6', '-o', 'show.png')
        self.blitc('build', source, '--no-verify', '-o', 'show.c', '-o', 'show.h')
        image, _ = self.link('show', 'show_demo();', '-O2', 'show.c')
        uae.assert_same_picture(uae.run(binary=image, screenshot=True).screen.window(),
                                read_png(self.folder / 'show.png'))

    def test_the_header_for_c_does_not_link_with_the_assembly(self):
        self.blitc('build', HERE / 'mixed.blit', '--no-verify', '--format', 'elf', '-o', 'mixed.o')
        self.blitc('build', HERE / 'mixed.blit', '--no-verify', '-o', 'mixed.h')
        with self.assertRaisesRegex(AssertionError, 'mixed_is_c'):
            self.link('mixed', 'draw(1, 2);', '-O2', 'mixed.o')
        self.blitc('build', HERE / 'mixed.blit', '--no-verify', '--format', 'elf', '-o', 'mixed.o', '-o', 'mixed.h')
        self.link('mixed', 'draw(1, 2);', '-O2', 'mixed.o')


class Examples(Building):
    def test_the_c_of_every_example_compiles_without_warnings(self):
        self.assertTrue(amiga_examples())
        for source in amiga_examples():
            with self.subTest(source.name):
                self.blitc('build', source, '--no-verify', '-o', 'out.c', '-o', 'out.h')
                self.write('both.c', '#include "out.h"\n#include "out.c"\n')
                self.write('calls.c', f'#define {source.stem.upper()}_ASSEMBLY 1\n#include "out.h"\n')
                self.gcc('-O1', '-c', 'both.c', 'calls.c')
