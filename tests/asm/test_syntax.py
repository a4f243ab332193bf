"""The assembler's syntax, files as users save them, and its limits."""
import json
import random
import re
from pathlib import Path

from support import Case


class Assembling(Case):
    def assemble(self, source, *options, name='main.s'):
        self.write(name, source)
        self.blitc('asm', name, '-o', 'out.bin', *options)
        return self.read('out.bin')


class Syntax(Assembling):
    def test_cases(self):
        text = (Path(__file__).parent / 'syntax.txt').read_text()
        cases = re.findall(r'(?ms)^== ([^\n]*)\n(.*?)^=> ([^\n]*)', text)
        self.assertGreater(len(cases), 40)
        for name, source, expected in cases:
            with self.subTest(name):
                self.assertEqual(self.assemble(source).hex(' ', -2), expected)

    def test_files_as_users_save_them(self):
        source = 'start:\tmove.w #1,d0 ; caf\xe9\nm macro\n dc.b \\1\n endm\n m 2\n dc.b 3'
        for name, saved in {
                'crlf.s': source.replace('\n', '\r\n').encode(),
                'cr.s': source.replace('\n', '\r').encode(),
                'bom.s': source.encode('utf-8-sig'),
                'latin 1.ASM': source.encode('latin-1'),
                'dos.s': source.encode() + b'\r\n\x1a',
                'no-break.s': source.replace('\t', '\xa0').encode(),
                'amiga no-break.s': source.replace('\t', '\xa0').encode('latin-1'),
                'page.s': source.replace('\nm', '\n\f\nm').encode()}.items():
            with self.subTest(name):
                self.assertEqual(self.assemble(saved, name=name).hex(), '303c00010203')

    def test_includes_are_found_as_on_an_amiga(self):
        self.write('lib/exec/Types.i', ' include "near.i"\n')
        self.write('lib/exec/near.i', 'one equ 1\n')
        self.write('src/my parts/two.i', 'two equ 2\n')
        self.write('src/data.raw', b'abcdef')
        source = (' include EXEC/types.i\n incdir "my parts/"\n include "two.i"\n dc.b one,two\n'
                  ' incbin data.raw\n incbin "data.raw",1,2\n')
        self.assertEqual(self.assemble(source, '-I', 'lib', name='src/main.s'), b'\1\2abcdefbc')

    def test_definitions_and_origin(self):
        code = self.assemble('here dc.w A,B,C,here>>16\n', '-D', 'A=$10', '-D', 'B=-2', '-D', 'C',
                             '--org', '0x70000')
        self.assertEqual(code.hex(), '0010fffe00010007')

    def test_a_long_chain_of_names_may_be_defined_backwards(self):
        chain = ''.join(f'n{i} equ n{i + 1}+1\n' for i in range(300))
        self.assertEqual(self.assemble(f' dc.w n0\n{chain}n300 equ 0\n'), (300).to_bytes(2, 'big'))

    def test_processors_as_other_tools_name_them(self):
        self.write('main.s', ' extb.l d0\n')
        for name in ('68020', '020', 'm68020', 'MC68030', '68ec020', '68LC040'):
            self.assertEqual(self.blitc('asm', 'main.s', '-o', '-', '--cpu', name).stdout[0], 'I')
        self.blitc('asm', 'main.s', '-o', '-', '--cpu', '010', status=1)

    def test_ignoring_case_keeps_the_first_spelling_for_other_files(self):
        self.write('other.s', 'Draw:: rts\n')
        code = self.assemble('Top jsr Draw\n jsr DRAW\n bra.s TOP\n dc.w size\n', 'other.s',
                             '--ignore-case', '-D', 'Size=3')
        self.assertEqual(code.hex(), '4eb900000010' * 2 + '60f200034e75')

    def test_map_depfile_and_target(self):
        self.write('part.i', 'two dc.w 1,2,3\n')
        self.assemble('SIZE equ 9\none extb.l d0\n include part.i\n', '--org', '0x100',
                      '--target', 'a1200', '--map', 'out.json', '--depfile', 'out.d')
        self.assertEqual(json.loads(self.read('out.json')), {'symbols': {
            'one': {'address': 0x100, 'size': 2}, 'two': {'address': 0x102, 'size': 6}}})
        self.assertIn(b'part.i', self.read('out.d'))

    def test_branches_get_the_shortest_size_that_reaches(self):
        generator = random.Random(1)
        count = 2000
        targets = [min(max(i + generator.randint(-25, 25), 0), count) for i in range(count)]
        gaps = [2 * generator.randrange(6) for _ in range(count)]
        source = ''.join(f'l{i} bne l{targets[i]}\n ds.b {gaps[i]}\n' for i in range(count))
        code = self.assemble(source + f'l{count}\n', '--shorten-branches')
        starts = [0]
        for gap in gaps:
            starts.append(starts[-1] + (2 if code[starts[-1] + 1] else 4) + gap)
        self.assertEqual(starts[-1], len(code))
        for at, target in zip(starts, targets):
            distance = starts[target] - at - 2
            field = code[at + 1:at + 2] if code[at + 1] else code[at + 2:at + 4]
            self.assertEqual(int.from_bytes(field, 'big', signed=True), distance)
            # A long forward branch would be two bytes nearer if it were short.
            self.assertTrue(len(field) == 1 or distance == 2 or not -128 <= distance < 128)


class Limits(Case):
    def test_refusals(self):
        for source, message in [
                ('m macro\n m\n endm\n m\n', 'nested macros'),
                (' include main.s\n', 'nested macros'),
                (' rept $7fffffff\n\n endr\n', 'from macros and repeats'),
                ('m macro\n m \\1\\1\n endm\n m x\n', 'characters in a line'),
                (' ds.l $7fffffff\n', 'bytes of output'),
                (' rept 2000\n org REPTN*2\n nop\n endr\n', 'sections'),
                (' rept 20000\n if 1\n endr\n', 'nested conditions'),
                (' include ' + 'a/' * 600, 'characters in a path'),
                ('x' * 300 + ' nop\n', 'characters in a name'),
                (' dc.w ' + '(' * 5000 + '1' + ')' * 5000, 'nested too deeply'),
                ('a equ b\nb equ a\n dc.w a\n', 'circular'),
                ('a ds.b 2-(b-a)\nb ds.b 0\n', 'another value'),
                (' org 0\n nop\n org $7f000000\n nop\n', 'so far apart')]:
            with self.subTest(source[:40]):
                self.write('main.s', source)
                done = self.blitc('asm', 'main.s', '-o', 'out.bin', status=1)
                self.assertRegex(done.stderr, r'^main.s.*error: .*' + message)
                self.assertFalse((self.folder / 'out.bin').exists())
