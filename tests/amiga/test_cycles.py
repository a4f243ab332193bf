"""What the optimiser must keep achieving. The 68000's cycles are exact, so they are asserted."""
import re
import struct

from support import EXAMPLES, Case, uae


def bobs(width=32, height=32, planes=4, screen='', picture=', layout: interleaved', frames=1,
         more='', to='screen', source='bob through bob.mask', xs=None):
    xs = xs or f'0..{320 - (width + 15 & -16)}'
    return f'''
bitmap screen(320, 256, planes: {planes}, layout: interleaved{screen})
bitmap bob({width}, {height * frames}, planes: {planes}{picture}) =
    [x * y % {2 ** planes} for y in 0..{height * frames} for x in 0..{width}]
table xs: i16[32]
table ys: i16[32]
blit draw(x in {xs}, y in 0..={256 - height}{more}, batch: true) {{
    {to}[x, y] = {source}
}}
blit clipped(x in {1 - width}..320, y in {1 - height}..256{more}) {{ {to}[x, y] = {source} }}
'''


BOB = bobs() + '''
blit many(n in 1..=32) { for i in 0..n { draw(xs[i], ys[i]) } }
blit row(n in 1..=32) { for i in 0..n { draw(i * 9, i * 7) } }
'''

# The program, its further arguments, and the cycles of draw, draw_start and clipped.
VARIANTS = {
    'the usual': (bobs(), '', 292, 216, 336),
    'small': (bobs(16, 16), '', 292, 216, 336),
    'large, in five planes': (bobs(64, 48, 5), '', 292, 216, 336),
    'ragged': (bobs(24, 21, 3), '', 292, 216, 354),
    'a picture that is not interleaved': (bobs(picture=''), '', 292, 216, 336),
    'reaching the last word of the screen': (bobs(xs='0..=288'), '', 308, 232, 336),
    'into a parameter': (bobs(more=', to like screen', to='to'), ', screen', 294, 218, 338),
    'into two buffers': (bobs(screen=', buffers: 2'), '', 314, 238, 358),
    'from a sheet': (bobs(frames=8, picture=', layout: interleaved, cell: (32, 32)',
                          more=', n in 0..8',
                          source='bob.cell(n) through bob.mask.cell(n)'), ', 3', 324, 236, 356),
}

# Keeps the colour clocks that a call takes. It starts past the line's refresh slots, and its blit
# has no DMA until it has returned, so the CPU has the bus to itself.
TIMED_CALL = '''
        move.w  #$0040,$96(a6)
        moveq   #{x},d0
        moveq   #{y},d1
.line{n}  cmpi.b  #100,6(a6)
        bne.s   .line{n}
        move.w  6(a6),d6
        jsr     {name}
        move.w  6(a6),d7
        movem.w d6-d7,{n}*4(a5)
        move.w  #$8240,$96(a6)
.busy{n}  btst    #6,2(a6)
        bne.s   .busy{n}
.away{n}  cmpi.b  #100,6(a6)
        beq.s   .away{n}
'''


class Cycles(Case):
    def listing(self, text, *flags):
        self.write('p.blit', text)
        self.blitc('build', 'p.blit', '-o', 'p.s', *flags)
        return self.read('p.s').decode()

    def routine(self, listing, name):
        """Up to its first RTS."""
        return re.search(rf'^{name}:\n.*?\trts.*?\n', listing, re.M | re.S)[0]

    def straight_cycles(self, listing, name):
        """By the assembler's figures, with no branch taken."""
        figures = re.findall(r'^\t.*\t; (?:\d+/)?(\d+)', self.routine(listing, name), re.M)
        return sum(map(int, figures))

    def cycles(self, text, *calls):
        """By the simulator, which names the figure in a test that fails."""
        tests = ''.join(f'test "{i}" {{ expect cycles({call}) == 0 }}\n'
                        for i, call in enumerate(calls))
        self.write('p.blit', text + tests)
        report = self.blitc('check', 'p.blit', status=1).stderr
        figures = [int(figure) for figure in re.findall(r'fails: (\d+) == 0', report)]
        self.assertEqual(len(figures), len(calls), report)
        return figures

    def test_bobs_alone_in_a_batch_and_clipped(self):
        for name, (text, more, *limits) in VARIANTS.items():
            with self.subTest(name):
                alone, clipped = self.cycles(text, f'draw(101, 77{more})',
                                             f'clipped(101, 77{more})')
                batched = self.straight_cycles(self.listing(text, '--no-verify'), 'draw_start')
                for figure, limit in zip((alone, batched, clipped), limits):
                    self.assertLessEqual(figure, limit)

    def test_a_bob_is_one_blit_of_3_words_by_128_rows(self):
        self.assertEqual(re.findall('BLTSIZE.*', self.routine(self.listing(BOB), 'draw')),
                         ['BLTSIZE = $2003: 3 x 128 words'])

    def test_a_clipped_bob_at_the_edges_of_the_screen_and_beyond(self):
        *whole, left, right, top = self.cycles(
            BOB, *(f'clipped{at}' for at in [(0, 0), (287, 224), (288, 0), (288, 224), (-5, 4),
                                             (300, 4), (50, -7)]))
        self.assertLessEqual(max(whole), 336)
        self.assertLessEqual(max(left, right, top), 870)

    def test_each_further_bob_of_a_loop(self):
        one, all_of_them = self.cycles(BOB, 'many(1)', 'many(21)')
        first, whole_row = self.cycles(BOB, 'row(1)', 'row(21)')
        self.assertLessEqual(all_of_them - one, 20 * 210)
        self.assertLessEqual(whole_row - first, 20 * 192)

    def test_fs_uae_counts_the_same_cycles(self):
        calls = ['nothing', 'draw', 'draw_setup', 'draw_start', 'clipped', 'convert_colors']
        text = bobs() + (EXAMPLES / 'palette.blit').read_text()
        self.write('p.blit', text)
        self.write('main.s', ' lea $dff000,a6\n lea $1000.w,a5\n' + ''.join(
            TIMED_CALL.format(n=n, name=name, x=101, y=77) for n, name in enumerate(calls))
                   + 'nothing: rts\n')
        self.blitc('build', 'p.blit', 'main.s', '-o', 'p.bin', '--org', '0x2000', '--no-verify')
        beams = uae.run(binary=self.read('p.bin')).chip[0x1000:0x1000 + 4 * len(calls)]
        clocks = [(line - first) * 227 + slot - start
                  for first, start, line, slot in struct.iter_unpack('4B', beams)]
        measured = {name: 2 * (count - clocks[0]) + 16 for name, count in zip(calls, clocks)}
        ours = self.cycles(text, 'draw(101, 77)', 'clipped(101, 77)', 'convert_colors()')
        ours.append(self.straight_cycles(self.listing(text, '--no-verify'), 'draw_start'))
        names = ('draw', 'clipped', 'convert_colors', 'draw_start')
        self.assertEqual([measured[name] for name in names], ours)

    def test_the_palette_is_one_blit_within_its_figures(self):
        text = (EXAMPLES / 'palette.blit').read_text()
        self.assertLessEqual(self.cycles(text, 'convert_colors()')[0] - 36, 200)
        listing = self.listing(text)
        self.assertEqual(self.routine(listing, 'convert_colors').count('BLTSIZE'), 1)
        words = re.findall(r'dc\.w\t\$(\w+)', listing.split('\nview:')[1].split('COLOR00')[0])[:-1]
        self.assertEqual(words.count('0058'), 1)
        self.assertLessEqual(len(words), 16 + 3)

    def test_both_forms_of_the_palette_blit_give_the_colors_in_fs_uae(self):
        colors = [(i * 0x0b3517 + 0x1f2e3d) & 0xffffff for i in range(32)]
        want = b''.join(((c >> 12 & 0xf) << 8 | (c >> 20) << 4 | c >> 4 & 0xf).to_bytes(2, 'big')
                        for c in colors)
        starts = {'cpu': 'jsr convert_colors',
                  'copper': 'move.l #view,$80(a6)\n move.w d0,$88(a6)\n move.w #$8080,$96(a6)'}
        for form, start in starts.items():
            with self.subTest(form):
                self.write('main.s', f'''
                    lea $dff000,a6
                    lea grb,a0
                    lea colors(pc),a1
                    moveq #31,d0
.load               move.l (a1)+,(a0)+
                    dbra d0,.load
                    move.w #$8240,$96(a6)
                    jsr palette_init
                    {start}
                    move.w #20000,d0
.idle               dbra d0,.idle
                    lea view_colors,a0
                    lea $1000.w,a1
                    moveq #31,d0
.save               move.w (a0),(a1)+
                    addq.l #4,a0
                    dbra d0,.save
                    rts
colors              dc.l {",".join(map(str, colors))}
''')
                self.blitc('build', EXAMPLES / 'palette.blit', 'main.s', '-o', 'p.bin', '--org',
                           '0x2000')
                self.assertEqual(uae.run(binary=self.read('p.bin')).chip[0x1000:0x1040], want)

    def test_the_listing_quotes_the_source_and_explains_registers_and_tables(self):
        listing = self.listing(BOB, '--no-verify')
        for line in ('; draw: d0.w x in 0..=287, d1.w y in 0..=224; may change d0-d1/a0-a1',
                     ': screen[x, y] = bob through bob.mask', 'BLTCMOD = $0022: 34 bytes',
                     '; &screen + i * 160, for i in 0..=224'):
            self.assertIn(line, listing)

    def test_work_comes_before_the_wait(self):
        after = self.routine(self.listing(BOB), 'draw').split('bne.s')[1]
        self.assertEqual(set(re.findall(r'^\t(\w+)', after, re.M)), {'move', 'rts'})

    def test_a_loop_writes_shared_registers_before_it(self):
        before, loop = self.routine(self.listing(BOB), 'many').split('BLTAFWM')
        self.assertNotIn('BLTSIZE', before)
        self.assertNotIn('MOD', loop)
        self.assertNotIn('mul', loop)

    def test_no_register_is_written_twice_with_one_value(self):
        listing = self.listing('''
            bitmap a(320, 64, planes: 4)
            blit f() { a[16, 0, 64, 8] = 0; a[16, 20, 64, 8] = 0 }''')
        code = self.routine(listing, 'f')
        self.assertEqual([code.count(name) for name in ('BLTCON0', 'BLTDMOD', 'BLTSIZE')],
                         [1, 1, 8])

    def test_a_map_of_tiles_is_drawn_by_stepping_pointers(self):
        code = self.routine(self.listing('''
            bitmap screen(320, 256, planes: 4, layout: interleaved)
            bitmap tiles(16, 64, planes: 4, layout: interleaved, cell: (16, 16))
            table map: u8[320]
            blit f(rows in 1..=16) {
                for r in 0..rows {
                    for c in loop(0..20) {
                        screen[c * 16, r * 16] = tiles.cell(map[r * 20 + c] & 3)
                    }
                }
            }'''), 'f')
        inner = code.rsplit('\n.loop', 1)[1].split('dbra')[0]
        self.assertRegex(inner, r'move\.b\t\(a\d\)\+')
        self.assertNotRegex(inner, 'mul|asr|adda')

    def test_tables_are_changed_in_place_and_constant_divisors_multiply(self):
        code = self.routine(self.listing('''
            table t: i16[8]
            blit f(n in 0..30000) {
                for i in 0..(n & 7) { t[i] = t[i] + n / 10 + n % 10; t[i] = -t[i] }
            }'''), 'f')
        self.assertEqual((code.count('mulu'), code.count('div')), (1, 0))
        self.assertRegex(code, r'neg\.w\t\(a\d\)\+')

    def test_a_constant_table_of_rows_is_multiplied_out_once(self):
        listing = self.listing('''
            bitmap screen(320, 256, planes: 1)
            table wave: i16 = [round(100 + 90 * sin(i / 9.0)) for i in 0..64]
            blit f(t in 0..64) {
                for i in 0..8 { screen[i * 16, wave[(t + i) & 63], 16, 8] = 1 }
            }''')
        self.assertNotRegex(self.routine(listing, 'f'), r'lea\twave|mul')
        self.assertEqual(len(set(re.findall(r'; .*&wave.*, for i in', listing))), 1)

    def test_more_clobbered_registers_save_the_saving(self):
        text = '''table t: i16[4]
            blit f(a in 0..99%s) {
                let b = t[0]; let c = t[1]; let d = t[2]; let e = t[3]
                t[0] = b * e; t[1] = c * d; t[2] = d * a * b; t[3] = e * c * a
            }'''
        self.assertIn('-(sp)', self.listing(text % ''))
        self.assertNotIn('-(sp)', self.listing(text % '', '--clobber', 'd2-d7/a2'))
        self.assertNotIn('-(sp)', self.listing(text % ', clobbers: "d2-d7/a2"'))

    def test_the_cpu_waits_only_for_words_that_a_blit_uses(self):
        listing = self.listing('''
            table busy: u16[64]
            table calm: u16[64]
            blit f(x in 0..9) { words(busy) = 7; calm[x] = 1 }
            blit g(x in 0..9) { words(busy) = 7; busy[x] = 1 }''')
        self.assertEqual([self.routine(listing, name).count('btst') for name in 'fg'], [1, 2])
