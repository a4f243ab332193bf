"""The table in docs/c2p.md: whole routines under Unicorn, their loops read by GNU objdump."""
import json
import re
from dataclasses import dataclass

from c2p.conversions import HAM12, HAM15, ORG, Conversion, ConversionCase
from support import EXAMPLES

# Motorola's cycles for an instruction on registers; any other takes `*`.
CYCLES = {
    '68030': {'lsl': 4, 'lsr': 4, 'swa': 4, 'exg': 4, 'rol': 6, 'ror': 6, '*': 2},
    '68000': {'mov': 4, 'swa': 4, 'exg': 6, '*': 8},
}


@dataclass
class Figures:
    instructions: float  # executed for each 32 screen pixels, set-up included
    loop_bytes: list
    loops: list          # the instructions of each, as (mnemonic, operands)

    def register_cycles(self, cpu, counts_compare=True):
        total = 0
        for mnemonic, operands in (instruction for loop in self.loops for instruction in loop[:-1]):
            if '@' in operands or (mnemonic.startswith('cmp') and not counts_compare):
                continue
            total += CYCLES[cpu].get(mnemonic[:3], CYCLES[cpu]['*'])
            immediate = re.match(r'#(-?\d+)', operands)
            if immediate and mnemonic[:2] in ('ls', 'ro'):
                total += 2 * int(immediate[1]) if cpu == '68000' else 0
            elif immediate:
                total += 8 if cpu == '68000' else 4
        return total


class Table(ConversionCase):
    def figures_of(self, conversion, target, entry):
        counts = self.run_in_unicorn(conversion, target, entry)
        text = self.command('m68k-linux-gnu-objdump', '-D', '-b', 'binary', '-m', 'm68k:68020',
                            f'--adjust-vma={ORG}', f'--start-address={min(counts)}',
                            f'--stop-address={max(counts) + 2}', '--no-show-raw-insn',
                            'c2p.bin').stdout
        code = [(int(at, 16), mnemonic, operands) for at, mnemonic, operands
                in re.findall(r'^ +(\w+):\t(\w+) ?(.*)', text, re.M)]
        groups = conversion.width * conversion.across * conversion.height // 32
        figures = Figures(sum(counts.values()) / groups, [], [])
        for index, (at, mnemonic, operands) in enumerate(code):
            if mnemonic.startswith(('bne', 'db')) and counts[at] == groups:
                start = int(operands.split(',')[-1], 16)
                figures.loop_bytes.append(code[index + 1][0] - start)
                figures.loops.append([line[1:] for line in code if start <= line[0] <= at])
        self.assertTrue(figures.loops)
        return figures

    def measure(self, conversion, target):
        entry = self.build(conversion.source(), target)['convert']
        return self.figures_of(conversion, target, entry)

    def assert_at_most(self, figures, instructions, fits_cache=True):
        self.assertLessEqual(round(figures.instructions, 1), instructions)
        if fits_cache:
            self.assertLessEqual(max(figures.loop_bytes), 256)

    def test_8_planes_on_the_68040_and_68060(self):
        for target in ('a4000_040', 'a1200_060'):
            with self.subTest(target):
                self.assert_at_most(self.measure(Conversion(320, 256, 8), target), 138, False)

    def test_8_planes_on_the_68030(self):
        figures = self.measure(Conversion(320, 256, 8), 'a1200_030')
        self.assert_at_most(figures, 149)
        self.assertLessEqual(figures.register_cycles('68030'), 338)

    def test_fewer_planes_on_the_68030(self):
        for planes, instructions in ((6, 113), (5, 106), (4, 63)):
            with self.subTest(planes):
                figures = self.measure(Conversion(320, 256, planes), 'a1200_030')
                self.assert_at_most(figures, instructions)

    def test_doubled_pixels_on_the_68030(self):
        self.assert_at_most(self.measure(Conversion(160, 256, 8, (2, 1)), 'a1200_030'), 92)

    def test_both_12_bit_routines(self):
        conversion = Conversion(320, 192, mode='ham6', bits=HAM12)
        source = (EXAMPLES / 'ham12.blit').read_text()
        for target, cpu, cycles in (('a1200_030', '68030', 96), ('a500', '68000', 288)):
            symbols = self.build(source, target)
            for name in ('given', 'found'):
                with self.subTest(f'{name} on {target}'):
                    figures = self.figures_of(conversion, target, symbols[name])
                    self.assert_at_most(figures, 43)
                    self.assertLessEqual(figures.register_cycles(cpu, False), cycles)

    def test_15_bits_to_ham8(self):
        for extra, instructions in (('', 75), (', fourth: inexact', 57)):
            with self.subTest(extra):
                conversion = Conversion(320, 192, mode='ham8', bits=HAM15, extra=extra)
                self.assert_at_most(self.measure(conversion, 'a1200_030'), instructions)

    def test_true_color_to_ham8(self):
        for name, instructions in (('rgb565', 90), ('argb8888', 121)):
            with self.subTest(name):
                conversion = Conversion(320, 192, mode='ham8', format=name)
                self.assert_at_most(self.measure(conversion, 'a1200_030'), instructions)

    def test_the_cpus_share_beside_the_blitter(self):
        """Unicorn has no blitter, so this one count is the listing's."""
        self.build(Conversion(320, 256, 8, using='both').source(), 'a1200_030')
        counts = re.findall(r'for each group: (\d+) instructions', self.read('c2p.s').decode())
        self.assertLessEqual(sum(map(int, counts)), 93)

    def test_the_listed_time_is_near_the_simulators(self):
        conversion = Conversion(320, 200, 5, layout='interleaved')
        for target, tolerance in (('a500', 0.01), ('a1200', 0.05), ('a1200_030', 0.05),
                                  ('a4000_040', 0.1), ('a1200_060', 0.1)):
            with self.subTest(target):
                self.build(conversion.source(), target)
                listed = int(re.search(r'(\d+) raster lines', self.read('c2p.s').decode())[1])
                done = self.blitc('profile', 'c2p.blit', '--target', target, '--json')
                simulated = json.loads(done.stdout)['routines'][0]['raster_lines']
                self.assertAlmostEqual(listed / simulated, 1, delta=tolerance)

    def test_the_listed_plan_compiles(self):
        for using in ('cpu', 'blitter', 'both'):
            with self.subTest(using):
                conversion = Conversion(32, 2, 4, using=using)
                self.build(conversion.source(), 'a500')
                merges = re.findall(r'^; (merge\(.*)', self.read('c2p.s').decode(), re.M)
                self.assertGreater(len(merges), 2)
                conversion.plan = '{ ' + '; '.join(merges) + ' }'
                self.build(conversion.source(), 'a500')

    def test_the_result_is_the_same_on_every_run(self):
        listings = set()
        for _ in range(2):
            self.build(Conversion(64, 8, 5).source(), 'a1200')
            listings.add(self.read('c2p.s'))
        self.assertEqual(len(listings), 1)
