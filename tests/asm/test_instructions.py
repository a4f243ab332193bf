"""The instruction table against GNU binutils, both ways."""
import re
import struct
from pathlib import Path

from support import Case

SLOT = 24
# An extension word that is valid as a byte, an index and a register list, and that GNU as has no
# shorter form for.
FILLER = struct.pack('>4H', *[0x0034] * 4) + b'\x4e\x71' * 7
# GNU as writes these with the immediate instruction's opcode. Devpac, vasm and blitc do not.
GNU_REWRITES = re.compile(r'\t(add|sub|cmp|and|or)\.[bwl]\t#\S+,d\d ')


class Instructions(Case):
    def gnu(self, source, *options):
        self.write('gnu.s', source)
        self.command('m68k-linux-gnu-as', '--mri', *options, '-o', 'gnu.o', 'gnu.s')
        self.command('m68k-linux-gnu-objcopy', '-O', 'binary', 'gnu.o', 'gnu.bin')
        return self.read('gnu.bin')

    def ours(self, source, *options):
        self.write('ours.s', source)
        self.blitc('asm', 'ours.s', '-o', 'ours.bin', *options)
        return self.read('ours.bin')

    def disassemble(self, code, *options):
        self.write('code.bin', code)
        return self.blitc('disasm', 'code.bin', *options).stdout

    def gnu_68000_instructions(self):
        """The bytes of each opcode that objdump knows, with its extension words."""
        slots = b''.join(struct.pack('>H', opcode) + FILLER for opcode in range(0x10000))
        self.write('slots.bin', slots)
        dump = self.command('m68k-linux-gnu-objdump', '-Dz', '-b', 'binary', '-m', 'm68k:68000',
                            '--no-show-raw-insn', 'slots.bin').stdout
        lines = [(int(at, 16), text) for at, text in re.findall(r'(?m)^ *(\w+):\t(.*)', dump)]
        known = {at // SLOT: slots[at:end] for (at, text), (end, _) in zip(lines, lines[1:])
                 if at % SLOT == 0 and not text.startswith('.short')}
        # objdump also shows line F, its own SWBEG, SUBQ.B to an address register, and the
        # 68020's long branches as short ones.
        return {opcode: code for opcode, code in known.items()
                if opcode < 0xf000 and opcode != 0x4afd and opcode & 0xf1f8 != 0x5108
                and opcode & 0xf0ff != 0x60ff}

    def test_every_68000_opcode_survives_and_gives_the_bytes_of_gnu_as(self):
        instructions = self.gnu_68000_instructions()
        code = b''.join(instructions.values())
        source = self.disassemble(code)
        self.assertEqual(len(re.findall(r'; [0-9a-f]{6}', source)), len(instructions))
        self.assertNotIn('dc.', source)
        self.assertTrue(self.ours(source) == code)

        def keep_bytes(line):
            at = int(re.search(r'; (\w+)', line)[1], 16)
            words = struct.unpack_from('>3H' if '.l' in line else '>2H', code, at)
            return '\tdc.w\t' + ','.join(map(str, words))

        lines = [keep_bytes(line) if GNU_REWRITES.match(line) else line
                 for line in source.splitlines() if not re.match(r'\t(org|mc68000)', line)]
        self.assertTrue(self.gnu('\n'.join(lines) + '\n', '-m68000') == code)

        others = sorted(set(range(0x10000)) - set(instructions))
        shown = self.disassemble(b''.join(struct.pack('>H', opcode) + FILLER for opcode in others))
        starts = {int(at, 16) for at in re.findall(r'; ([0-9a-f]{6})', shown)}
        self.assertEqual([hex(opcode) for i, opcode in enumerate(others) if i * SLOT in starts], [])

    def test_later_processors(self):
        parts = re.split(r'(?m)^; (680\d0)\n', (Path(__file__).parent / 'later.s').read_text())
        self.assertEqual(len(parts), 11)
        for cpu, source in zip(parts[1::2], parts[2::2]):
            with self.subTest(cpu):
                code = self.ours(source, '--cpu', cpu)
                self.assertEqual(code.hex(' ', -2), self.gnu(source, '-m' + cpu).hex(' ', -2))
                shown = self.disassemble(code, '--cpu', cpu)
                self.assertNotIn('dc.w', shown)
                self.assertEqual(self.ours(shown), code)

    def test_the_68000_refuses_each_later_form(self):
        for line in (Path(__file__).parent / 'later.s').read_text().splitlines():
            if line.startswith('\t'):
                self.write('one.s', line + '\n')
                done = self.blitc('asm', 'one.s', '-o', 'one.bin', status=1)
                self.assertRegex(done.stderr, 'the 68000 lacks|does not fit')
