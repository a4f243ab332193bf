"""Whole programs give the same bytes in the model, the simulator and FS-UAE.

BLITC_BLIT_PROGRAMS sets how many random programs are tried, and BLITC_BLIT_SEED the first seed.
"""
import os

from programs import Program
from witness import Witnessed


def sum_of_products(minterm, sources):
    products = [' & '.join('~' * (~row >> (2 - i) & 1) + source for i, source in enumerate(sources))
                for row in range(8) if minterm >> row & 1]
    return ' | '.join(f'({product})' for product in products) or '0'


class Agreement(Witnessed):
    def test_random_programs(self):
        first, statements = int(os.environ.get('BLITC_BLIT_SEED', 0)), 0
        for seed in range(first, first + int(os.environ.get('BLITC_BLIT_PROGRAMS', 8))):
            with self.subTest(seed=seed):
                program = Program(seed)
                self.assert_agreement(program.source_text, program.target, program.noisy,
                                      program.calls, 'list')
                statements += program.statement_count
        print(f'{statements} statements agree')

    def test_all_minterms(self):
        """Each of three aligned sources, and of two shifted sources and the destination."""
        lines = [f'bitmap {name}(64, 2, planes: 1)' for name in ('one', 'two', 'three')]
        lines += ['bitmap page(128, 512, planes: 1)', 'blit draw() {']
        for minterm in range(256):
            aligned = sum_of_products(minterm, ('one[0, 0]', 'two[16, 0]', 'three[0, 0]'))
            shifted = sum_of_products(minterm, ('one[3, 0]', 'two[12, 0]', 'old'))
            lines += [f'page[0, {2 * minterm}, 48, 2] = {aligned}',
                      f'page[69, {2 * minterm}, 41, 2] = {shifted}']
        for target in ('a500', 'a1200'):
            self.assert_agreement('\n'.join([*lines, '}']), target,
                                  ['one', 'two', 'three', 'page'], [('draw',)])

    def test_all_alignments(self):
        """Constant and run-time, of a copy and of a masked copy."""
        text = '''
            bitmap from(64, 2, planes: 2)
            bitmap page(256, 512, planes: 1)
            macro copy(left, s, d) {
                let y = 2 * (16 * s + d)
                page[left + d, y, 21, 2] = from.plane(0)[s, 0]
                page[left + 64 + d, y, 37, 2] = from.plane(0)[s, 0] through from.plane(1)[s, 0]
            }
            blit constant() { for s in 0..16 { for d in 0..16 { copy(0, s, d) } } }
            blit variable(s in 0..16, d in 0..16) { copy(128, s, d) }
        '''
        calls = [('constant',), *(('variable', s, d) for s in range(16) for d in range(16))]
        for target in ('a500', 'a1200'):
            self.assert_agreement(text, target, ['from', 'page'], calls)
