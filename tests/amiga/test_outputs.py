"""Sources, objects, maps and names, checked with GNU binutils where they can be."""
import json
import struct

from support import EXAMPLES, Case, uae

GNU = 'm68k-linux-gnu-'

PROGRAM = '''
bitmap screen(64, 32, planes: 2, layout: interleaved)
bitmap dot(16, 16, planes: 2, layout: interleaved) = [(x ^ y) & 3 for y in 0..16 for x in 0..16]
table odd: u8 = [1, 2, 3]
table count: i16[2]
blit draw(x in -15..64, y in -15..32, batch: true) { screen[x, y] = dot through dot.mask }
blit tally(i in 0..3) { count[0] = odd[i] * 3; result(i + 1) }
copper view { display(screen); slot colors { for i in 0..4 { COLOR[i] = i } } }
'''

MAIN = '''
    section start,code
    xdef    theirs,twice
    xref    game_init,play
    lea     $dff000,a6
    move.w  #$8240,$96(a6)
    jsr     game_init
    moveq   #5,d0
    jsr     play
.wait:
    btst    #6,2(a6)
    bne.s   .wait
    rts
twice:
    add.w   d0,d0
    moveq   #-1,d1
    rts
    section pictures,bss_c
theirs:
    ds.b    8*4
'''

GAME = '''
extern bitmap theirs(64, 4, planes: 1)
extern blit twice(n in 0..100)
table seen: i16[1]
blit play(x in 0..16) {
    seen[0] = twice(x) + x
    theirs[x, 1, 8, 1] = 1
}
'''


class Outputs(Case):
    def symbols(self):
        return json.loads(self.read('map.json'))['symbols']

    def link_with_gnu(self, name, first, origin=0x2000):
        """Lays out the sections one after another, as a flat image has them."""
        sections = self.command(GNU + 'objdump', '-h', name).stdout.splitlines()
        names = [line.split()[1] for line in sections
                 if line.split()[:1] and line.split()[0].isdigit() and int(line.split()[2], 16)]
        rules = ' '.join(f'*({section})' for section in names)
        self.write('flat.ld', f'SECTIONS {{ . = {origin}; .all : {{ {rules} }} }}')
        self.command(GNU + 'ld', '-T', 'flat.ld', '-e', first, '-o', 'gnu.elf', name)
        self.command(GNU + 'objcopy', '-O', 'binary', 'gnu.elf', 'gnu.bin')
        return self.read('gnu.bin')

    def assert_all_forms_agree(self, source, *flags):
        common = ['build', source, '--no-verify', *flags]
        self.blitc(*common, '-o', 'own.s', '-o', 'own.bin', '--org', '0x2000')
        self.blitc(*common, '-o', 'gas.s', '--syntax', 'gas')
        self.blitc('asm', 'own.s', '-o', 'again.bin', '--org', '0x2000')
        self.assertEqual(self.read('again.bin'), self.read('own.bin'))
        done = self.command(GNU + 'as', '-o', 'gas.o', 'gas.s')
        self.assertEqual(done.stderr, '')
        self.assertEqual(self.link_with_gnu('gas.o', '0x2000'), self.read('own.bin'))

    def test_gnu_as_makes_the_same_bytes_of_every_example(self):
        count = 0
        for source in sorted(EXAMPLES.glob('*.blit')):
            if not any(f'target {name}' in source.read_text()
                       for name in ('firestorm', 'portable', 'xy2000')):
                count += 1
                with self.subTest(source.name):
                    self.assert_all_forms_agree(source)
        self.assertGreater(count, 2)

    def test_gnu_as_agrees_on_the_68020_and_with_every_naming_option(self):
        self.write('p.blit', PROGRAM)
        self.assert_all_forms_agree('p.blit', '--target', 'a1200', '--prefix', 'fx_',
                                    '--section-prefix', 'part1_', '--underscore')
        text = self.read('own.s').decode()
        for line in ('xdef\tfx_draw_start', 'xdef\t_fx_draw', 'xdef\tfx_p_init',
                     'section\tpart1_chip_data,data_c', 'xdef\t_fx_view_colors'):
            self.assertIn(f'\t{line}\n', text)

    def test_names_that_an_assembler_knows_still_work(self):
        names = ['d0', 'A7', 'sp', 'pc', 'sr', 'ccr', 'usp', 'vbr_', 'move', 'rts', 'end', 'dc', 'equ',
                 'section', 'even', 'rept', 'endm', 'set', 'main', 'int', 'l1', 'narg', 'fp0', 'w',
                 'names_table', 'names_scratch', 'names_b_rows']
        text = ''.join(f'table {name}: i16[2]\n' for name in names)
        text += 'bitmap b(320, 64, planes: 1)\nblit nop(x in 0..200) {\nb[x, x & 31, 9, 9] = 1\n'
        text += ''.join(f'{name}[1] = x\n' for name in names) + '}\n'
        text += 'blit bra(x in 0..200) { nop(x); nop(x + 0) }\n'
        self.write('names.blit', text)
        self.blitc('check', 'names.blit')
        self.assert_all_forms_agree('names.blit')

    def test_the_map_and_the_include_file_describe_the_image(self):
        self.write('p.blit', PROGRAM)
        self.blitc('build', 'p.blit', '-o', 'p.bin', '-o', 'p.i', '--org', '0x4000', '--map', 'map.json')
        symbols, image = self.symbols(), self.read('p.bin')

        def bytes_of(name):
            start = symbols[name]['address'] - 0x4000
            return image[start:start + symbols[name]['size']]

        self.assertEqual(bytes_of('odd'), b'\1\2\3')
        self.assertEqual(bytes_of('screen'), bytes(512))
        self.assertEqual([symbols['screen'][key] for key in ('stride', 'plane_stride')], [16, 8])
        self.assertEqual(bytes_of('view_colors').hex(), '0000018200010184000201860003')
        self.assertEqual(bytes_of('tally')[-2:].hex(), '4e75')
        self.write('user.s', ' include "p.i"\n dc.w screen_STRIDE,view_colors_COUNT,odd_COUNT\n')
        self.blitc('asm', 'user.s', '-o', 'user.bin')
        self.assertEqual(struct.unpack('>3H', self.read('user.bin')), (16, 4, 3))

    def test_the_copper_lists_alone_assemble(self):
        self.write('p.blit', 'copper bars { wait(100); slot ink: COLOR00 = $f80 }')
        self.blitc('build', 'p.blit', '--emit', 'copper', '-o', 'bars.s')
        self.blitc('asm', 'bars.s', '-o', 'bars.bin')
        self.assertEqual(self.read('bars.bin')[-8:].hex(), '01800f80fffffffe')

    def assert_game_was_played(self, image):
        chip, symbols = uae.run(binary=image).chip, self.symbols()
        at = symbols['seen']['address']
        self.assertEqual(chip[at:at + 2], b'\0\x0f')
        self.assertIn(bytes(8) + b'\x07\xf8' + bytes(22), chip[0x2000:0x2000 + len(image)])

    def test_the_users_code_and_ours_call_each_other(self):
        self.write('game.blit', GAME)
        self.write('main.s', MAIN)
        common = ['build', 'game.blit', 'main.s', '--org', '0x2000']
        self.blitc(*common, '-o', 'game.bin', '--map', 'map.json')
        self.assert_game_was_played(self.read('game.bin'))
        self.blitc(*common, '-o', 'game.o', '--format', 'elf')
        self.assert_game_was_played(self.link_with_gnu('game.o', '0x2000'))
