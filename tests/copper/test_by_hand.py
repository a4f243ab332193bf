"""Lists that someone wrote by hand, as binaries and as assembly source."""
import struct

from support import Case, read_png

LIST = '''
list:	dc.w	$0180,INK
	dc.w	$ffdf,$fffe,$0107,$fffe
	dc.w	$0180
patch:	dc.w	$0f80
	dc.l	-2
'''


class ByHand(Case):
    def colors_about_line_257(self, *words):
        self.blitc('run', *words, '-o', 'a.png')
        width, _, pixels = read_png(self.folder / 'a.png')
        return [pixels[3 * width * y:][:3].hex() for y in (212, 213)]

    def test_a_binary_is_drawn_and_survives_disassembly(self):
        words = (0x180, 0x00f, 0xffdf, 0xfffe, 0x0107, 0xfffe, 0x180, 0xf80, 0xffff, 0xfffe)
        self.write('list.bin', struct.pack('>10H', *words))
        self.assertEqual(self.colors_about_line_257('list.bin'), ['0000ff', 'ff8800'])
        text = self.blitc('disasm', 'list.bin', '--emit', 'copper').stdout
        self.assertIn('line 257', text)
        self.write('again.s', text)
        self.blitc('asm', 'again.s', '-o', 'again.bin')
        self.assertEqual(self.read('again.bin'), self.read('list.bin'))

    def test_a_binary_reports_each_offset(self):
        self.write('list.bin', struct.pack('>6H', 0x180, 0, 0x20, 0, 0xffff, 0xfffe))
        self.assertRegex(self.blitc('check', 'list.bin', status=1).stderr,
                         r'\Alist.bin\+\$4: error.*forbidden-move\]\n\Z')

    def test_a_file_with_a_mistyped_ending_is_told_how_it_was_read(self):
        self.write('a.blt', 'copper view { COLOR00 = 0 }\n')
        self.assertIn('bare words', self.blitc('check', 'a.blt', status=1).stderr)

    def test_an_executable_is_not_read_as_a_list(self):
        self.write('a.s', '\trts\n')
        self.blitc('asm', 'a.s', '-o', 'a.exe')
        self.assertIn('runs no executable', self.blitc('run', 'a.exe', status=1).stderr)

    def test_a_source_as_users_save_it(self):
        text = 'INK\tequ\t$00f\t; bl\xe5\n' + LIST
        self.write('My List.ASM', text.replace('\n', '\r\n').encode('latin-1'))
        self.assertEqual(self.colors_about_line_257('My List.ASM', '--label', 'list'),
                         ['0000ff', 'ff8800'])

    def test_names_may_match_in_any_case(self):
        self.write('a.s', 'ink = 15' + LIST)
        self.assertEqual(self.colors_about_line_257('a.s', '--label', 'list', '--ignore-case'),
                         ['0000ff', 'ff8800'])

    def test_faults_outside_the_list_do_not_stop_it(self):
        self.write('a.s', '\tinclude "exec/types.i"\n\tandi.l d0,d1\nINK = 15\n\tincbin "gone.raw"'
                   + LIST + '\tdc.w\tnowhere\n')
        self.assertEqual(self.colors_about_line_257('a.s', '--label', 'list'), ['0000ff', 'ff8800'])

    def test_no_fault_within_the_list_is_passed_over(self):
        for fault in ('dc.w $180,nowhere', 'dc.w $180,DERIVED', 'CMOVE $180,0', 'include "gone.i"',
                      'incbin "gone.raw"', 'dcb.l nowhere,$01800000', 'dc.w $180,$12345',
                      'ifne nowhere\n\tdc.w $180,0\n\tendc', 'rept nowhere\n\tdc.w $180,0\n\tendr'):
            for before in ('', '\tdc.w $180,0\n'):
                with self.subTest(fault=fault, before=before):
                    self.write('a.s', f'DERIVED = gone\nlist:\n{before}\t{fault}\n\tdc.l -2\n')
                    done = self.blitc('check', 'a.s', '--label', 'list', status=1)
                    self.assertIn(f'a.s:{3 + bool(before)}:', done.stderr)

    def test_a_space_that_cuts_an_operand_short_is_not_silent(self):
        self.write('a.s', '\tdc.w $180,$f00 + 15\n\tdc.l -2\n')
        self.assertIn('[operand-space]', self.blitc('check', 'a.s').stderr)

    def test_a_pointer_left_at_zero_may_run_backwards(self):
        self.write('a.s', '\tdc.w $100,$1200,$e0,0,$e2,0,$108,-80,$ffff,$fffe\n')
        self.blitc('check', 'a.s', '-Werror')
