"""Sources, objects, include files and maps, checked with GNU binutils where they can be.

BLITC_GAS_PROGRAMS sets how many random programs are tried.
"""
import json
import os
import re
import struct

from blitter.programs import Program
from gnu import GNU, Toolchain, amiga_examples

PROGRAM = '''
bitmap screen(64, 32, planes: 2, layout: interleaved)
bitmap dot(16, 16, planes: 2, layout: interleaved) = [(x ^ y) & 3 for y in 0..16 for x in 0..16]
table odd: u8 = [1, 2, 3]
table count: i16[2]
blit draw(x in -15..64, y in -15..32, batch: true) { screen[x, y] = dot through dot.mask }
blit tally(i in 0..3) { count[0] = odd[i] * 3; result(i + 1) }
copper view { display(screen); slot colors { for i in 0..4 { COLOR[i] = i } } }
'''


class Outputs(Toolchain):
    def test_every_form_of_every_example_has_the_same_bytes(self):
        for source in amiga_examples():
            with self.subTest(source.name):
                self.assert_all_forms_agree(source)

    def test_every_form_of_random_programs_has_the_same_bytes(self):
        for seed in range(int(os.environ.get('BLITC_GAS_PROGRAMS', 3))):
            with self.subTest(seed=seed):
                self.assert_all_forms_agree(self.write('p.blit', Program(seed, 25).source_text))

    def test_gnu_as_agrees_on_the_68020_and_with_every_naming_option(self):
        self.write('p.blit', PROGRAM)
        self.assert_all_forms_agree('p.blit', '--target', 'a1200', '--prefix', 'fx_',
                                    '--section-prefix', 'part1_', '--underscore')
        for cpu in ('-m68000', '-m68030', '-mcpu=68000', '-mcpu=68060'):
            self.quietly(GNU + 'as', cpu, '-o', 'gas.o', 'gas.s')
        text = self.read('own.s').decode()
        for line in ('xdef\tfx_draw_start', 'xdef\t_fx_draw', 'xdef\tfx_p_init',
                     'section\tpart1_chip_data,data_c', 'xdef\t_fx_view_colors'):
            self.assertIn(f'\t{line}\n', text)

    def test_the_map_and_the_include_file_describe_the_image(self):
        self.write('p.blit', PROGRAM)
        self.blitc('build', 'p.blit', '-o', 'p.bin', '-o', 'p.i', '--org', '0x4000',
                   '--map', 'map.json')
        symbols, image = json.loads(self.read('map.json'))['symbols'], self.read('p.bin')

        def bytes_of(name):
            start = symbols[name]['address'] - 0x4000
            return image[start:start + symbols[name]['size']]

        self.assertEqual(bytes_of('odd'), b'\1\2\3')
        self.assertEqual(bytes_of('screen'), bytes(512))
        self.assertEqual([symbols['screen'][key] for key in ('stride', 'plane_stride')], [16, 8])
        self.assertEqual(bytes_of('view_colors').hex(), '0000018200010184000201860003')
        self.assertEqual(bytes_of('tally').count(b'\x4e\x75'), 1, 'its own rts, and no other')
        self.write('user.s', ' include "p.i"\n dc.w screen_STRIDE,view_colors_COUNT,odd_COUNT\n')
        self.blitc('asm', 'user.s', '-o', 'user.bin')
        self.assertEqual(struct.unpack('>3H', self.read('user.bin')), (16, 4, 3))

    def test_no_zeroed_hunk_is_larger_than_kickstart_1_can_clear(self):
        for buffers, stored in (([200, 100], 0), ([300, 4], 300)):
            self.write('p.blit', 'copper view {}\n' + ''.join(
                f'bitmap b{rows}(8192, {rows}, planes: 1)\n' for rows in buffers))
            self.blitc('build', 'p.blit', '--no-verify', '-o', 'p.exe')
            self.assertEqual(len(self.read('p.exe')) // 10240, stored // 10)
            hunks = self.blitc('disasm', 'p.exe').stdout.split('section')
            sizes = [sum(map(int, re.findall(r'ds\.b\s+(\d+)', hunk))) // 1024
                     for hunk in hunks if 'bss_c' in hunk]
            self.assertEqual(sizes, [rows for rows in buffers if rows != stored])

    def test_the_copper_lists_alone_assemble(self):
        self.write('p.blit', 'copper bars { wait(100); slot ink: COLOR00 = $f80 }')
        self.blitc('build', 'p.blit', '--emit', 'copper', '-o', 'bars.s')
        self.blitc('asm', 'bars.s', '-o', 'bars.bin')
        self.assertEqual(self.read('bars.bin')[-8:].hex(), '01800f80fffffffe')

    def test_the_source_can_be_included_in_the_users_own(self):
        self.write('p.blit', PROGRAM)
        self.blitc('build', 'p.blit', '--no-verify', '-o', 'p.s')
        self.write('user.s', ' dc.w screen_STRIDE,view_colors_COUNT\n jsr draw\n include p.s\n')
        self.blitc('asm', 'user.s', '-o', 'user.bin', '-Werror')
        self.assertEqual(self.read('user.bin')[:6].hex(), '001000044eb9')
