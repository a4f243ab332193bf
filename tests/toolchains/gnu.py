"""blitc's outputs through the GNU tools for the 68k."""
import re

from support import EXAMPLES, Case, uae

GNU = 'm68k-linux-gnu-'
ORIGIN = 0x2000
WARNINGS = ['-Wall', '-Wextra', '-Wconversion', '-Wshadow', '-Wmissing-prototypes', '-pedantic',
            '-Werror']
# Zeroed data is part of the image, and there is no library.
SCRIPT = f'''SECTIONS {{
    all {ORIGIN} : {{
        *(.start) *(.text* .rodata* .data* .bss* COMMON *.MEMF_CHIP *_code *_data *_bss) LONG(0)
    }}
    /DISCARD/ : {{ *(.note* .comment) }}
}}'''
# The machine is as the start-up code leaves it: the copper in an empty list, and the CPU open to
# interrupts, of which none is enabled.
MAIN = '''#include "{module}.h"
#define CUSTOM(offset) (*(volatile unsigned short *)(0xdff000 + offset))
{declarations}
void start(void);
__attribute__((section(".start"))) void start(void) {{
    static const unsigned long empty = 0xfffffffe;
    *(const void *volatile *)0xdff080 = &empty;
    CUSTOM(0x088) = 0;
    CUSTOM(0x096) = 0x82c0;
    __asm__ __volatile__("move.w #0x2000,%sr");
    {module}_init();
    {statements}
    while ((CUSTOM(0x002) | CUSTOM(0x002)) & 0x4000) {{}}
}}
'''


def target_of(text):
    named = re.search(r'(?m)^target (\w+)', text)
    return named[1] if named else 'a500'


def amiga_examples():
    paths = [path for path in sorted(EXAMPLES.glob('*.blit'))
             if target_of(path.read_text()).removesuffix('_ntsc') in uae.TARGETS]
    assert len(paths) > 10
    return paths


def outputs(*names):
    return [word for name in names for word in ('-o', name)]


class Toolchain(Case):
    def quietly(self, *words):
        self.assertEqual(self.command(*words).stderr, '')

    def gcc(self, *words):
        self.quietly(GNU + 'gcc', '-m68000', '-ffreestanding', '-fno-pic', *WARNINGS, *words)

    def flatten(self, name):
        """Lays out an object's sections one after another, as a flat image has them."""
        table = self.command(GNU + 'objdump', '-h', name).stdout
        sections = re.findall(r'(?m)^ *\d+ (\S+) +0*[1-9a-f].*\n.*ALLOC', table)
        rules = ' '.join(f'*({section})' for section in sections)
        self.write('flat.ld', f'SECTIONS {{ all {ORIGIN} : {{ {rules} }} }}')
        self.quietly(GNU + 'ld', '-T', 'flat.ld', '--oformat', 'binary', '-o', 'gnu.bin', name)
        return self.read('gnu.bin')

    def link(self, module, statements, *words, declarations=''):
        """Builds a program that runs the C statements. Returns its image and its symbols."""
        self.write('main.c', MAIN.format(module=module, statements=statements,
                                         declarations=declarations))
        return self.link_files('main.c', *words)

    def link_files(self, *words):
        self.write('image.ld', SCRIPT)
        self.gcc('-nostdlib', '-static', '-Wl,-T,image.ld,--no-warn-rwx-segments,--build-id=none',
                 '-o', 'image.elf', *words)
        self.command(GNU + 'objcopy', '-O', 'binary', 'image.elf', 'image.bin')
        names = re.findall(r'(?m)^(\w+) . (.*)', self.command(GNU + 'nm', 'image.elf').stdout)
        return self.read('image.bin'), {name: int(address, 16) for address, name in names}

    def assert_all_forms_agree(self, source, *flags):
        """The flat image, the Motorola and the GNU source, and the ELF object."""
        common = ['build', source, '--no-verify', *flags]
        self.blitc(*common, *outputs('own.s', 'own.bin'), '--org', ORIGIN)
        self.blitc(*common, *outputs('gas.s', 'elf.o'), '--syntax', 'gas', '--format', 'elf')
        self.quietly(GNU + 'as', '-o', 'gas.o', 'gas.s')
        self.blitc('asm', 'own.s', '-o', 'again.bin', '--org', ORIGIN, '-Werror')
        image = self.read('own.bin')
        self.assertTrue(self.read('again.bin') == image, 'Motorola source')
        self.assertTrue(self.flatten('gas.o') == image, 'GNU source')
        self.assertTrue(self.flatten('elf.o') == image, 'ELF object')
