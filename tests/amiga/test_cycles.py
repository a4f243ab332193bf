"""What the optimiser must keep achieving. The 68000's cycles are exact, so they are asserted."""
import re

from support import EXAMPLES, Case, uae

BOB = '''
bitmap screen(320, 256, planes: 4, layout: interleaved)
bitmap bob(32, 32, planes: 4, layout: interleaved) = [(x * y) % 16 for y in 0..32 for x in 0..32]
table xs: i16[32]
blit draw(x in 0..288, y in 0..=224, batch: true) { screen[x, y] = bob through bob.mask }
blit clipped(x in -31..320, y in -31..256) { screen[x, y] = bob through bob.mask }
blit many(n in 1..=32) { for i in 0..n { draw(xs[i] & 255, i * 7) } }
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

    def expect(self, text, *claims):
        self.write('p.blit', text + 'test "cycles" {\n' + ''.join(f'expect {c}\n' for c in claims) + '}')
        self.blitc('check', 'p.blit')

    def test_a_bob_alone_clipped_and_in_a_loop(self):
        self.expect(BOB, 'cycles(draw(101, 77)) <= 292', 'cycles(clipped(101, 77)) <= 356',
                    'cycles(many(21)) - cycles(many(1)) <= 20 * 238')

    def test_a_bob_in_a_batch(self):
        listing = self.listing(BOB)
        self.assertLessEqual(self.straight_cycles(listing, 'draw'), 292)
        self.assertLessEqual(self.straight_cycles(listing, 'draw_start'), 216)
        self.assertIn('BLTSIZE = $2003', self.routine(listing, 'draw'))

    def test_the_palette_is_one_blit_of_at_most_212_cycles_besides_its_wait(self):
        text = (EXAMPLES / 'palette.blit').read_text()
        self.expect(text, 'cycles(convert_colors()) - 36 <= 200')
        self.assertEqual(self.routine(self.listing(text), 'convert_colors').count('BLTSIZE'), 1)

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
                self.blitc('build', EXAMPLES / 'palette.blit', 'main.s', '-o', 'p.bin', '--org', '0x2000')
                self.assertEqual(uae.run(binary=self.read('p.bin')).chip[0x1000:0x1040], want)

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
        self.assertEqual([code.count(name) for name in ('BLTCON0', 'BLTDMOD', 'BLTSIZE')], [1, 1, 8])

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
