"""Copper lists through the command line: what they compile to, and the tricks that must build."""
import random
import re

from support import Case, read_png


class Lists(Case):
    def words(self, source, *flags):
        """The instructions that --emit copper prints, as pairs of numbers."""
        self.write('a.blit', source)
        text = self.blitc('build', 'a.blit', '--emit', 'copper', '-o', '-', *flags).stdout
        return [(int(a, 16), int(b, 16)) for a, b in re.findall(r'dc\.w\s+\$(\w+),\$(\w+)', text)]

    def picture(self, source, *flags):
        """A function from a position to its colour."""
        self.write('a.blit', source)
        self.blitc('check', 'a.blit', '-Werror')
        self.blitc('run', 'a.blit', '-o', 'a.png', *flags)
        width, _, pixels = read_png(self.folder / 'a.png')
        return lambda x, y: pixels[3 * (y * width + x):][:3].hex()

    def test_the_listing_says_from_which_pixel_a_write_shows(self):
        for width, resolution in ((320, 'lores'), (640, 'hires')):
            color_at = self.picture(f'''bitmap s({width}, 256, planes: 2)
                copper view {{
                    display(s, palette: [0], resolution: {resolution})
                    wait(x: 165, y: 10); COLOR00 = $f00
                }}''')
            text = self.blitc('build', 'a.blit', '--emit', 'copper', '-o', '-').stdout
            x = int(re.search(r'COLOR00 = \$0f00 .*from x = (\d+)', text)[1])
            self.assertEqual((color_at(x - 1, 10), color_at(x, 10)), ('000000', 'ff0000'))

    def test_sprites_whose_colours_clash_get_a_warning_and_still_verify(self):
        self.write('a.blit', '''bitmap s(320, 256, planes: 1)
            bitmap dot(1, 1, planes: 1) = [1]
            copper view {
                display(s, palette: [0])
                sprite(dot, 10, 10, palette: [0, $f00])
                sprite(dot, 20, 10, palette: [0, $0f0], channel: 1)
            }''')
        self.assertIn('[sprite-colors]', self.blitc('check', 'a.blit').stderr)
        self.blitc('check', 'a.blit', '-Wno-sprite-colors')

    def test_the_palette_blit_is_one_blit_of_at_most_19_instructions(self):
        words = self.words('''table grb: u32[32]
            copper view {
                let red_blue = words(grb, offset: 2, stride: 4)
                view.colors = ((red_blue & $f0f0) >> 4) | (words(grb, stride: 4) & $00f0)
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
            done = self.blitc('check', 'a.blit', '--target', target)
            self.assertIn('14 copper lists', done.stderr + done.stdout)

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
                self.assertEqual([pixel(0, line - 45), pixel(0, line - 44)],
                                 colors[index:index + 2])

    def test_writes_after_a_moving_wait_may_run_past_line_255(self):
        for hpos in range(0xc8, 0xe2, 2):
            self.write('a.blit', f'''
                copper v {{
                    slot a: wait(100, {hpos}); COLOR00 = 1
                    slot b: wait(200); COLOR00 = 0
                }}
                blit down(y in 254..=256) {{ move_wait(v.a, y); move_wait(v.b, y + 3) }}
                blit up(y in 254..=256) {{ move_wait(v.b, y + 3); move_wait(v.a, y) }}''')
            self.blitc('check', 'a.blit')

    def test_a_pixel_wait_shows_from_at_most_three_pixels_before(self):
        waits = ''.join(f'wait(y: {x}); COLOR00 = 0; wait(x: {x}); COLOR00 = $fff\n'
                        for x in range(0, 250, 7))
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
                      'wait(60); slot top: COLOR00 = $f00; COLOR00 = 0; skip(70); jump(view.top)',
                      's[0, 0, 64, 64] = 1; allow("blitter-busy") { BLTADAT = 0 }'):
            with self.subTest(trick=trick):
                self.write('a.blit', f'{screen}copper view {{ {trick} }}')
                self.blitc('check', 'a.blit')

    def test_a_display_resets_aga_state_and_blanks_sprites_on_ocs_too(self):
        words = self.words('bitmap s(320, 256, planes: 1)\ncopper v { display(s) }')
        written = {first for first, _ in words}
        self.assertLessEqual({0x1fc, 0x106, 0x10c, *range(0x120, 0x140, 2)}, written)

    def test_the_fetch_width_suits_the_stride(self):
        for width, fmode in ((320, 3), (288, 1), (304, 0)):
            source = f'table t: u16[1]; bitmap s({width}, 9, planes: 8); copper v {{ display(s) }}'
            self.assertIn((0x1fc, fmode), self.words(source, '--target', 'a1200'))

    def test_a_raw_pointer_must_suit_the_fetch(self):
        self.write('a.blit', '''target a1200
            bitmap s(384, 9, planes: 1)
            copper v { display(s[0, 0, 320, 9], fetch: 64); BPL1PT = address(s[16, 0]) }''')
        self.assertIn('[unaligned-dma]', self.blitc('check', 'a.blit', status=1).stderr)

    def test_colour_functions(self):
        self.write('a.blit', '''
            const ramp = gradient([$000, $111], 8, dither: ordered, at: [-100, 100])
            const steps = gradient([$f00, $f00, $00f, $00f], 4, at: [0, 2, 2, 3])
            test "colours" {
                expect red(mix(#000000, #ff0000, 0.5)) == 128
                expect green(mix(#000000, #ffffff, 0.5, space: oklab)) == 99
                expect rgb12(hsv(120)) == $0f0 && rgb12(hsv(-60, 1, 0.5)) == $808
                expect round(to_hsv(#4080c0)[0]) == 210
                expect blue(hsv(210, 2 / 3.0, 192 / 255.0)) == 192
                expect rgb12(ramp[0]) + rgb12(ramp[1]) == $111
                expect rgb12(ramp[2]) + rgb12(ramp[3]) == $111
                expect rgb12(steps[1]) == $f00 && rgb12(steps[2]) == $00f
            }''')
        self.blitc('check', 'a.blit')

    def test_a_write_of_a_known_value_goes_with_its_wait(self):
        words = self.words('copper v { for y in 0..4 { wait(50 + y); COLOR00 = y / 2 } }')
        self.assertEqual(words[:-1], [(0x3207, 0xfffe), (0x180, 0), (0x3407, 0xfffe), (0x180, 1)])

    def test_slots_strobes_and_writes_that_take_time_stay(self):
        for twice, kept in (('slot a: COLOR00 = 1; slot b: COLOR00 = 1', (0x180, 1)),
                            ('slot a: COLOR00 = 1; COLOR00 = 1', (0x180, 1)),
                            ('interrupt(); interrupt()', (0x9c, 0x8010)),
                            ('BPL1DAT = 1; BPL1DAT = 1', (0x110, 1)),
                            ('COLOR00 = 1; wait(50, $40); COLOR00 = 1; COLOR00 = 2', (0x180, 1)),
                            ('COLOR00 = 1; interrupt(); wait(50); COLOR00 = 1', (0x180, 1))):
            with self.subTest(twice):
                self.assertEqual(self.words(f'copper v {{ {twice} }}').count(kept), 2)

    def test_a_fragment_has_no_end(self):
        self.assertEqual(self.words('copper v(end: false) { COLOR00 = 1 }'), [(0x180, 1)])

    def test_one_list_calls_another_and_is_returned_to(self):
        pixel = self.picture('''
            copper view { COLOR00 = $f00; wait(60); jump(bar); slot back: wait(90); COLOR00 = $f00 }
            copper bar { wait(70); COLOR00 = $0f0; jump(view.back) }''')
        self.assertEqual([pixel(0, y) for y in (25, 26, 45, 46)],
                         ['ff0000', '00ff00', '00ff00', 'ff0000'])

    def test_the_low_word_of_a_pointer_can_be_set_alone(self):
        pixel = self.picture('''bitmap s(320, 2, planes: 1) = [y for y in 0..2 for x in 0..320]
            copper view {
                display(s, palette: [0, $fff])
                allow("low-word") { for y in 0..2 { wait(44 + y); BPL1PTL = address(s[0, 1 - y]) } }
            }''')
        self.assertEqual([pixel(0, 0), pixel(0, 1)], ['ffffff', '000000'])

    def test_a_sprite_of_the_programs_own_shows(self):
        pixel = self.picture('''bitmap s(320, 8, planes: 1)
            table own(memory: chip): u16 = [$2c40, $2d00, $8000, 0, 0, 0]
            copper view { display(s, palette: [0]); SPR0PT = address(own); COLOR17 = $f00 }''')
        self.assertEqual([pixel(0, 0), pixel(1, 0)], ['ff0000', '000000'])

    def test_a_plain_sprite_above_an_attached_pair_keeps_its_colours(self):
        pixel = self.picture('''bitmap s(320, 40, planes: 1)
            bitmap dot(16, 1, planes: 1) = [1 for x in 0..16]
            bitmap pair(32, 1, planes: 3) = [4 for x in 0..32]
            copper view {
                display(s, palette: [0])
                for i in 0..3 { sprite(dot, 16 * i, 0, palette: [0, i < 2 ? $f00 : $00f]) }
                sprite(pair, 0, 10, palette: [0, $f00, 0, 0, $0f0])
            }''')
        self.assertEqual([pixel(x, 0) for x in (0, 16, 32)], ['ff0000', 'ff0000', '0000ff'])

    def test_a_fade_on_aga_has_24_bits(self):
        pixel = self.picture('''target a1200
            copper view { slot ink: COLOR00 = #2468ac }
            blit dim(level in 0..=16) { fade(view.ink, level) }''', '--call', 'dim(8)')
        self.assertEqual(pixel(0, 0), '123456')

    def test_a_gradient_runs_through_the_loading_of_256_colours(self):
        pixel = self.picture('''target a1200
            bitmap top(320, 10, planes: 1)
            bitmap low(320, 10, planes: 8) = [255 for i in 0..3200]
            copper view {
                display(top, palette: [0])
                display(low, palette: gradient([#010203, #f0f1f7], 256), line: 68)
                for y in 0..34 { wait(44 + y); COLOR00 = rgb(y, 1, 2) }
            }''')
        self.assertEqual([pixel(0, y) for y in range(25)],
                         [f'{y:02x}0102' for y in range(24)] + ['f0f1f7'])

    def test_the_picture_has_the_size_of_the_display(self):
        for width, left in ((16, 0x81), (64, 0x81), (127, 0x81), (352, 0x71)):
            self.picture(f'''bitmap s({width}, 2, planes: 1)
                copper v {{ display(s, left: {left}, overscan: true, palette: [0]) }}''')
            self.assertEqual(read_png(self.folder / 'a.png')[:2], (width, 2))

    def test_a_display_may_reach_into_the_blanking(self):
        self.picture('''bitmap s(368, 283, planes: 4)
            copper view { display(s, overscan: true, palette: [0, 1]) }''')

    def test_a_demo_that_flips_its_list_is_checked_too(self):
        self.write('a.blit', '''
            copper view(buffers: 2) { COLOR00 = 0; slot bar { wait(100); COLOR00 = $f00 } }
            demo { start(view); every frame { move_wait(view.bar, 254 + (frame & 3)); flip(view) } }
            ''')
        done = self.blitc('check', 'a.blit')
        self.assertIn('1 patch)', done.stdout + done.stderr)
