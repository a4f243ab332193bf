"""Executables, disks and objects, as AmigaDOS and GNU ld take them."""
import random
import struct

from support import Case, uae

# Adds up a table in a chip section through pointers that need relocation, and prints the sum.
MAIN = '''
	xref	sum,table,COUNT
	xdef	total
	section	code,code
start	lea	table,a0
	move.w	#COUNT-1,d1
	bsr	sum
	move.l	pointer(pc),a0
	move.l	(a0),d0
	move.l	#table,d1
	bsr.s	report
	moveq	#0,d0
	rts
pointer	dc.l	total
report	move.l	d0,$7f000
	move.l	d1,$7f004
	dc.w	{quit}
	section	zeros,bss
	ds.l	3
total	ds.l	1
'''.format(quit=','.join(map(str, struct.unpack('>6H', uae.QUIT))))

OTHER = '''
	xdef	sum,table,COUNT
	xref	total
COUNT	equ	(table_end-table)/4
	section	code,code
sum	move.l	(a0)+,d0
	add.l	d0,total
	dbra	d1,sum
	rts
	section	tables,data_c
table	incbin	"table.raw"
table_end
'''


class Formats(Case):
    def setUp(self):
        super().setUp()
        # Large enough that the file on a disk needs extension blocks.
        table = random.Random(2).randbytes(100000)
        self.sum = sum(struct.unpack('>25000I', table)) % 2 ** 32
        self.write('table.raw', table)
        self.write('main.s', MAIN)
        self.write('other.s', OTHER)

    def check(self, run):
        total, table = struct.unpack_from('>2I', run.chip, 0x7f000)
        self.assertEqual(total, self.sum)
        self.assertLess(table, 0x80000)

    def test_an_executable_runs(self):
        self.blitc('asm', 'main.s', 'other.s', '-o', 'both.exe')
        self.check(uae.run(exe=self.read('both.exe')))

    def test_a_disk_boots_on_an_a500(self):
        self.blitc('asm', 'main.s', 'other.s', '-o', 'both.adf')
        self.check(uae.run(adf=self.read('both.adf')))

    def test_a_disk_takes_all_that_it_has_room_for(self):
        self.write('full.s', ' ds.b 900000\n')
        refusal = self.blitc('asm', 'full.s', '-o', 'full.adf', status=1).stderr.split()
        room = int(refusal[-1]) - (int(refusal[refusal.index('has') + 1]) - 900000)
        self.write('full.s', f' dcb.b {room},$55\n')
        self.blitc('asm', 'full.s', '-o', 'full.adf')
        disk = self.read('full.adf')
        free = int.from_bytes(disk[881 * 512 + 4:882 * 512], 'big').bit_count()
        self.assertLessEqual(free, 1, 'more data would need a block to list it, too')
        for block in range(2, 1760):
            self.assertEqual(sum(struct.unpack_from('>128I', disk, block * 512)) % 2 ** 32, 0)
        self.assertGreaterEqual(disk.count(0x55), room)

    def test_gnu_ld_links_elf_objects_to_the_same_image(self):
        for name in ('main', 'other'):
            self.blitc('asm', name + '.s', '-o', name + '.o', '--format', 'elf')
        self.write('flat.ld', 'SECTIONS { all 0x2000 : { *(.text) *(zeros) *(*.MEMF_CHIP) } }')
        done = self.command('m68k-linux-gnu-ld', '-T', 'flat.ld', '--oformat', 'binary', '-o',
                            'gnu.bin', 'main.o', 'other.o')
        self.assertEqual(done.stderr, '')
        self.blitc('asm', 'main.s', 'other.s', '-o', 'ours.bin', '--org', '0x2000')
        self.assertTrue(self.read('gnu.bin') == self.read('ours.bin'))
        self.check(uae.run(binary=self.read('gnu.bin')))

    def test_hunk_files_survive_disassembly(self):
        self.blitc('asm', 'main.s', 'other.s', '-o', 'both.exe')
        self.blitc('asm', 'main.s', '-o', 'main.o')
        for name in ('both.exe', 'main.o'):
            first = self.blitc('disasm', name).stdout
            self.assertIn('lea\ttable,a0', first)
            self.write('again/main.s', first)
            self.blitc('asm', 'again/main.s', '-o', 'again/' + name)
            self.assertEqual(self.blitc('disasm', 'again/' + name).stdout, first)

    def test_a_tiny_hunk_file_may_declare_many_zeros(self):
        self.write('large.exe',
                   struct.pack('>10I', 1011, 0, 1, 0, 0, 15_000_000, 1001, 1, 0x4e714e75, 1010))
        self.assertIn('ds.b\t59999996', self.blitc('disasm', 'large.exe').stdout)

    def test_a_copper_list_is_recognised(self):
        self.write('list.bin', bytes.fromhex('01800f00 6407fffe fffffffe'))
        self.assertIn('COLOR00', self.blitc('disasm', 'list.bin').stdout)
        self.assertNotIn('COLOR00', self.blitc('disasm', 'list.bin', '--format', 'bin').stdout)
        self.write('code.bin', bytes.fromhex('4e714e75 fffffffe'))
        self.assertIn('rts', self.blitc('disasm', 'code.bin').stdout)

    def test_elf_files_are_refused_as_input(self):
        self.blitc('asm', 'main.s', '-o', 'main.o', '--format', 'elf')
        self.assertIn('does not read ELF files', self.blitc('disasm', 'main.o', status=1).stderr)
        self.assertIn('in ELF format', self.blitc('asm', 'main.o', '-o', 'x.exe', status=1).stderr)

    def test_a_damaged_hunk_file_is_refused(self):
        self.blitc('asm', 'main.s', '-o', 'main.o')
        self.write('cut.o', self.read('main.o')[:50])
        self.assertIn('cut short', self.blitc('disasm', 'cut.o', status=1).stderr)
