"""The mistakes that Amiga coders make with the blitter. Each cannot be written, or is reported.

Where one cannot be written, the statement that tempts it is tried with all of its arguments.
"""
import re

from support import Case
from witness import Witnessed

SCREEN = 'bitmap screen(320, 256, planes: 1)\n'
CLEAR = 'bltcon0: $0100, bltdpt: screen, bltdmod: 0, words: 20, rows: 256'


class Listings(Case):
    def listing(self, text, *options):
        self.write('program.blit', text)
        self.blitc('build', 'program.blit', '-o', 'program.s', *options)
        return self.read('program.s').decode()

    def assert_in_order(self, text, *patterns):
        self.assertRegex(text, re.compile('.*'.join(patterns), re.S))

    def test_a_list_that_blits_gets_copcon_set(self):
        self.assert_in_order(self.listing(SCREEN + 'copper wipe { screen = 0 }'),
                             'program_init:', 'COPCON')

    def test_each_blit_waits_before_its_first_write(self):
        text = self.listing(SCREEN + 'blit f() { screen[0, 0, 16, 9] = 0; screen ^= 1 }')
        events = re.findall(r'btst|BLTCON0|BLTSIZE', text)
        self.assertEqual(events, ['btst', 'BLTCON0', 'BLTSIZE'] * 2)

    def test_only_ocs_reads_the_status_once_more(self):
        for target, reads in (('a500', 1), ('a600', 0), ('a1200', 0)):
            text = self.listing(SCREEN + 'blit f() { screen = 0 }', '--target', target)
            self.assertEqual(len(re.findall(r'tst\.w\s+\$002', text)), reads, target)

    def test_the_copper_waits_twice_for_the_blitter(self):
        for option, waits in (('', 2), ('(blitter_waits: 1)', 1)):
            text = self.listing(f'{SCREEN} copper c{option} {{ screen = 0 }}', '--emit', 'copper')
            self.assertEqual(text.partition('BLTCON0')[0].count('$0001,$0000'), waits)

    def test_a_size_past_the_limit_is_cut_up_or_takes_the_big_registers(self):
        text = '''bitmap a(320, 256, planes: 5, layout: interleaved)
                  blit f() { a[16, 0, 64, 256] = 0 }'''
        for target, registers in (('a500', ['BLTSIZE'] * 2), ('a600', ['BLTSIZV', 'BLTSIZH'])):
            self.assertEqual(re.findall(r'BLTSIZ.', self.listing(text, '--target', target)),
                             registers)

    def test_bltbdat_is_written_after_bltcon1(self):
        """It is shifted as it is written, so a new shift needs a new write."""
        text = self.listing(SCREEN + '''blit f() {
            raw(bltbdat: 0, bltcon1: 0, bltcon0: $01cc, bltdpt: screen, words: 1, rows: 1,
                bltdmod: 0)
            raw(bltbdat: 0, bltcon1: $4000, bltcon0: $01cc, bltdpt: screen, words: 1, rows: 1)
        }''', '--no-verify')
        self.assertEqual(re.findall(r'BLTCON1|BLTBDAT', text), ['BLTCON1', 'BLTBDAT'] * 2)

    def test_all_that_the_blitter_reads_is_in_chip_sections(self):
        text = self.listing('''
            table from: u16 = [1, 2]
            table to: u16[2]
            blit f() { to = from }''', '--target', 'a1200_030')
        sections = re.findall(r'section\s+\w+,(\w+)((?:(?!\ssection\s).)*)', text, re.S)
        kinds = [kind for kind, body in sections if re.search(r'^(from|to):', body, re.M)]
        self.assertEqual(kinds, ['data_c', 'bss_c'])


class Reports(Case):
    def assert_reported(self, name, text, more=''):
        """Asserts too that it can be allowed."""
        self.write('program.blit', f'{SCREEN}{text}\n{more}')
        self.assertIn(f'[{name}]', self.blitc('check', 'program.blit', '-Werror', status=1).stderr)
        allowed = text.replace('{', f'{{ allow("{name}") {{', 1) + '}'
        self.write('program.blit', f'{SCREEN}{allowed}\n{more}')
        self.assertNotIn(f'[{name}]', self.blitc('check', 'program.blit', status=None).stderr)

    def test_a_register_written_during_a_blit(self):
        self.assert_reported('blitter-busy', 'copper c { screen = 0; BLTDMOD = 2 }')

    def test_a_jump_during_a_blit(self):
        self.assert_reported('jump-during-blit',
                             'copper c { screen = 0; jump(other) }', 'copper other { wait(300) }')

    def test_a_queue_of_blits_that_outlasts_the_frame(self):
        self.assert_reported('frame-overrun', 'copper c { for i in 0..8 { screen ^= 1 } }')

    def test_a_register_that_nothing_has_set(self):
        self.assert_reported('undefined-register',
                             f'blit f() {{ raw({CLEAR.replace("bltdmod: 0, ", "")}) }}')

    def test_registers_that_a_line_has_changed(self):
        self.assert_reported('stray-write', '''blit f() {
            line(screen, 0, 255, 9, 255)
            raw(bltcon0: $0100, bltdmod: 0, words: 20, rows: 2)
        }''')

    def test_a_raw_blit_that_some_argument_takes_past_its_buffer(self):
        self.assert_reported('stray-write',
                             f'blit f(n in 1..=257) {{ raw({CLEAR.replace("256", "n")}) }}')

    def test_rows_with_an_odd_number_of_dots(self):
        self.assert_reported('open-outline', 'blit f() { edge(screen, 5, 5, 9, 90); fill(screen) }')

    def test_a_fill_in_ascending_mode(self):
        self.assert_reported('ascending-fill', f'blit f() {{ raw({CLEAR}, bltcon1: $08) }}')


class Temptations(Case):
    def assert_always_right(self, text):
        self.write('program.blit', text)
        for target in ('a500', 'a1200'):
            done = self.blitc('check', 'program.blit', '--verify', 'full', '--target', target)
            self.assertIn('all arguments', done.stderr + done.stdout)

    def test_masks_act_before_the_shift(self):
        self.assert_always_right('''
            bitmap to(80, 2, planes: 1)
            bitmap from(80, 2, planes: 1)
            blit f(s in 0..16, d in 0..16, width in 1..=34) { to[d, 0, width, 2] = from[s, 0] }''')

    def test_every_frame_of_a_bob_at_every_x(self):
        self.assert_always_right('''
            bitmap to(64, 4, planes: 2, layout: interleaved)
            bitmap frames(60, 6, planes: 2, cell: (20, 3)) = [noise(i, 4) for i in 0..360]
            blit f(n in 0..6, x in -21..66, y in -1..3) {
                to[x, y] = frames.cell(n) through frames.cell(n).mask
            }''')

    def test_descending_copies_in_a_tight_interleaved_buffer(self):
        self.assert_always_right('''
            bitmap tight(48, 3, planes: 3, layout: interleaved)
            blit f(x in -48..=48, y in -3..=3) { tight[x, y] = tight }''')

    def test_modulos_between_layouts(self):
        self.assert_always_right('''
            bitmap mixed(48, 4, planes: 3, layout: interleaved)
            bitmap plain(80, 5, planes: 3)
            blit f(x in -20..40) { mixed[x, 1, 30, 3] = plain[5, 2]; plain[x, 0] ^= mixed }''')

    def test_a_size_of_zero_draws_nothing(self):
        self.assert_always_right('''
            bitmap to(32, 4, planes: 2)
            blit f(width in -1..3, height in -1..3) { to[15, 1, width, height] = 3 }''')

    def test_lines_coincide_on_all_planes_in_all_octants(self):
        self.assert_always_right('''
            bitmap to(32, 9, planes: 3)
            blit f(x in 8..24, y in -2..11, pattern in 0..2) {
                line(to, 15, 4, x, y, color: 7, pattern: pattern ? $b5c3 : -1)
            }''')

    def test_polygons_that_share_an_edge_leave_no_gap_and_no_streak(self):
        self.write('program.blit', '''
            bitmap halves(64, 20, planes: 1)
            bitmap whole(64, 20, planes: 1)
            bitmap other(64, 20, planes: 1)
            blit f(x in 30..80) {
                halves = 0; whole = 0; other = 0
                polygon(halves, [20, x, 25], [1, 9, 18])
                polygon(other, [20, 25, -4], [1, 18, 12])
                polygon(whole, [20, x, 25, -4], [1, 9, 18, 12])
                halves ^= other
            }
            test "the halves make the whole" {
                for x in 30..80 { f(x); expect halves == whole; expect whole.pixel(22, 9) == 1 }
            }''')
        self.blitc('check', 'program.blit')


class Backgrounds(Witnessed):
    def test_a_masked_bob_keeps_a_noisy_background(self):
        """Swapped channels draw the same picture on a clear one."""
        self.assert_agreement('''
            bitmap screen(64, 8, planes: 2, layout: interleaved)
            bitmap ring(16, 4, planes: 2) = [(x % 5) & 3 for y in 0..4 for x in 0..16]
            blit f(x in 0..48) { screen[x, 2] = ring through ring.mask }
            test "the hole shows what was there" {
                screen = 2
                f(7)
                expect screen.pixel(7, 2) == 2
                expect screen.pixel(8, 2) == 1
            }''', 'a500', ['screen'], [('f', 7)])
        self.blitc('check', 'program.blit')
