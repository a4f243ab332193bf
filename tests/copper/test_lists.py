"""Copper lists through the command line: what they compile to, and the tricks that must build."""
import random
import re
import struct

from support import Case, read_png


class Lists(Case):
    def words(self, source, *flags):
        """The instructions that --emit copper prints, as pairs of numbers."""
        self.write('a.blit', source)
        text = self.blitc('build', 'a.blit', '--emit', 'copper', '-o', '-', *flags).stdout
        return [(int(a, 16), int(b, 16)) for a, b in re.findall(r'dc\.w\s+\$(\w+),\$(\w+)', text)]

    def picture(self, source, *flags):
        self.write('a.blit', source)
        self.blitc('check', 'a.blit', '-Werror')
        self.blitc('run', 'a.blit', '-o', 'a.png', *flags)
        width, _, pixels = read_png(self.folder / 'a.png')
        return lambda x, y: pixels[3 * (y * width + x):][:3].hex()

    def test_the_palette_blit_is_one_blit_of_at_most_19_instructions(self):
        words = self.words('''table grb: u32[32]
            copper view {
                view.colors = ((words(grb, offset: 2, stride: 4) & $f0f0) >> 4) | (words(grb, offset: 0, stride: 4) & $00f0)
                slot colors { for i in 0..32 { COLOR[i] = 0 } }
            }''')
        blit = words[:words.index((0x180, 0))]
        self.assertEqual([first for first, _ in blit].count(0x58), 1)
        self.assertLessEqual(len(blit), 19)
        self.assertEqual(blit[-2:], [(1, 0), (1, 0)])

    def test_the_crossing_is_right_wherever_line_255_is_left(self):
        for planes, target in ((0, 'a500'), (6, 'a500'), (5, 'a500_ntsc')):
            shown = f'display(b[0, 0, 336, 40], line: 220, left: $71)' if planes else ''
            lists = [f'''copper list{hpos}_{count} {{
                {shown}
                wait(255, {hpos}); for i in 0..{count} {{ COLOR00 = i + 1 }}
                wait(258); COLOR00 = $fff }}'''
                     for hpos in range(0xc4, 0xe0, 4) for count in (1, 2)]
            self.write('a.blit', f'bitmap b(336, 40, planes: {planes or 1})\n' + '\n'.join(lists))
            self.assertIn('14 copper lists', self.blitc('check', 'a.blit', '--target', target).stderr
                          + self.blitc('check', 'a.blit', '--target', target).stdout)

    def test_seventeen_moves_fit_between_two_lines(self):
        for line in (100, 255, 256, 257):
            words = self.words(f'copper view {{ wait({line}); for i in 0..17 {{ COLOR[i] = 1 }} }}')
            self.assertLessEqual(len(words), 20)

    def test_a_slot_keeps_its_stride_across_line_255(self):
        source = 'copper view { for y in 0..256 { wait(44 + y); slot sky: COLOR00 = y } }'
        words = self.words(source)
        text = self.blitc('build', 'a.blit', '-o', 'a.i') and self.read('a.i').decode()
        offset, stride, count = (int(re.search(rf'(?i)view_sky_{name}\s+equ\s+(\d+)', text)[1])
                                 for name in ('offset', 'stride', 'count'))
        self.assertEqual([words[(offset + i * stride) // 4] for i in range(count)],
                         [(0x180, y) for y in range(256)])

    def test_waits_move_across_line_255_and_back(self):
        source = '''copper view {
                COLOR00 = 0
                for i in 0..3 { slot edges: wait(100 + 10 * i); COLOR00 = $f00 >> (4 * i) }
                wait(295); COLOR00 = $fff
            }
            blit put(i in 0..3, line in 44..295) { move_wait(view.edges, line, index: i) }'''
        chance = random.Random(1)
        calls = []
        for lines in ((250, 256, 290), (256, 257, 258), (60, 255, 256), (50, 60, 70)):
            order = chance.sample(range(3), 3)
            calls += [word for i in order for word in ('--call', f'put({i}, {lines[i]})')]
            pixel = self.picture(source, *calls)
            colors = ['000000', 'ff0000', '00ff00', '0000ff', 'ffffff']
            for index, line in enumerate((*lines, 295)):
                self.assertEqual((pixel(0, line - 45), pixel(0, line - 44)), tuple(colors[index:index + 2]))

    def test_a_pixel_wait_shows_from_at_most_three_pixels_before(self):
        waits = ''.join(f'wait(y: {x}); COLOR00 = 0; wait(x: {x}); COLOR00 = $fff\n' for x in range(0, 250, 7))
        pixel = self.picture(f'copper view {{ {waits} }}')
        for x in range(7, 250, 7):
            self.assertEqual((pixel(x - 4, x), pixel(x, x)), ('000000', 'ffffff'))

    def test_deliberate_tricks_build(self):
        screen = 'bitmap s(320, 256, planes: 4)\ntable t: u16[8]\n'
        for trick in ('display(s); BPLCON0 = $7200; BPL5DAT = $5555; BPL6DAT = $3333',
                      'display(s); wait(172); BPL1MOD = -80; BPL2MOD = -80',
                      'display(s); for y in 0..8 { wait(60 + y); slot w: BPLCON1 = 0 }',
                      'view.c = words(t); wait(50); slot c { for i in 0..8 { COLOR[i] = 0 } }',
                      'wait(100); allow("late-write") { for i in 0..40 { COLOR00 = i } }',
                      'dc($6401, $fffe, $0180, $0f00, $ffff, $fffe); COLOR00 = 1',
                      'wait(60); slot again: COLOR00 = $f00; COLOR00 = 0; skip(70); jump(view.again)',
                      's[0, 0, 64, 64] = 1; allow("blitter-busy") { BLTADAT = 0 }'):
            with self.subTest(trick=trick):
                self.write('a.blit', f'{screen}copper view {{ {trick} }}')
                self.blitc('check', 'a.blit')

    def test_a_display_resets_aga_state_and_blanks_sprites_on_ocs_too(self):
        written = {first for first, _ in self.words('bitmap s(320, 256, planes: 1)\ncopper v { display(s) }')}
        self.assertLessEqual({0x1fc, 0x106, 0x10c, *range(0x120, 0x140, 2)}, written)

    def test_the_fetch_width_suits_the_stride(self):
        for width, fmode in ((320, 3), (288, 1), (304, 0)):
            source = f'table odd: u16[1]\nbitmap s({width}, 256, planes: 8)\ncopper v {{ display(s) }}'
            self.assertIn((0x1fc, fmode), self.words(source, '--target', 'a1200'))

    def test_colour_functions(self):
        self.write('a.blit', '''
            const ramp = gradient([$000, $111], 8, dither: ordered, at: [-100, 100])
            const steps = gradient([$f00, $f00, $00f, $00f], 4, at: [0, 2, 2, 3])
            test "colours" {
                expect red(mix(#000000, #ff0000, 0.5)) == 128
                expect green(mix(#000000, #ffffff, 0.5, space: oklab)) == 99
                expect rgb12(hsv(120)) == $0f0 && rgb12(hsv(-60, 1, 0.5)) == $808
                expect round(to_hsv(#4080c0)[0]) == 210 && blue(hsv(210, 2 / 3.0, 192 / 255.0)) == 192
                expect rgb12(ramp[0]) + rgb12(ramp[1]) == $111 && rgb12(ramp[2]) + rgb12(ramp[3]) == $111
                expect rgb12(steps[1]) == $f00 && rgb12(steps[2]) == $00f
            }''')
        self.blitc('check', 'a.blit')

    def test_a_binary_list_is_drawn_and_survives_disassembly(self):
        words = (0x180, 0x00f, 0xffdf, 0xfffe, 0x0107, 0xfffe, 0x180, 0xf80, 0xffff, 0xfffe)
        self.write('list.bin', struct.pack('>10H', *words))
        self.blitc('run', 'list.bin', '-o', 'a.png')
        width, _, pixels = read_png(self.folder / 'a.png')
        self.assertEqual([pixels[3 * width * y:][:3].hex() for y in (212, 213)], ['0000ff', 'ff8800'])
        text = self.blitc('disasm', 'list.bin', '--emit', 'copper').stdout
        self.assertIn('line 257', text)
        self.write('again.s', text)
        self.blitc('asm', 'again.s', '-o', 'again.bin')
        self.assertEqual(self.read('again.bin'), self.read('list.bin'))

    def test_a_binary_list_reports_each_offset(self):
        self.write('list.bin', struct.pack('>6H', 0x180, 0, 0x20, 0, 0xffff, 0xfffe))
        self.assertRegex(self.blitc('check', 'list.bin', status=1).stderr, r'list.bin\+\$4: error.*forbidden-move')
