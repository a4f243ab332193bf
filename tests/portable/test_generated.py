"""Generated C, compiled and run beside the model."""
from pathlib import Path

from random_programs import Buffer, Program, random_program
from runner import MACHINES, SEEDS, STRICT, Runner
from support import EXAMPLES, read_png


class Generated(Runner):
    def test_stencil(self):
        places = [(-20, -11), (-3, 2), (0, 0), (15, 40), (333, 697), (990, 100), (1023, 767)]
        calls = [('spray', place) for place in places]
        program = Program((EXAMPLES / 'stencil.blit').read_text(), [Buffer('page', 2, 128 * 768)],
                          calls + [('nudge', ())] + calls[3:5])
        self.check(program, MACHINES, ['a500', 'firestorm'])

    def test_routines_and_awkward_names(self):
        buffers = [Buffer('left', 2, 160), Buffer('row', 2, 160), Buffer('seen', 1, 72),
                   Buffer('notes', 2, 16), Buffer('bytes', 1, 6)]
        calls = [('scene', (step,)) for step in (-7, 0, 33, 5)]
        text = (Path(__file__).parent / 'routines.blit').read_text()
        self.check(Program(text, buffers, calls), MACHINES)

    def test_your_own_buffers_and_routines_link(self):
        self.write('x.blit', '''target portable
            extern bitmap theirs(16, 1, planes: 1)
            extern blit notify(n in 0..100)
            palette tones([#102030, $f00])
            blit main(n in 0..10) { theirs[n, 0, 2, 1] = 1; notify(n + 1); result(n * 2) }''')
        self.write('main.c', '''#include "x.h"
            uint16_t p_theirs[1];
            static int told;
            void p_notify(int n) { told = n; }
            int main(void) {
                return p_x_main(4) != 8 || told != 5 || p_theirs[0] != 0x0c00 ||
                       p_tones[1] != 0xff0000;
            }''')
        self.blitc('build', 'x.blit', '--prefix', 'p_', '-o', 'x.c', '-o', 'x.h')
        self.command('gcc', *STRICT, '-ffreestanding', '-c', 'x.c')
        self.command('gcc', *STRICT, 'main.c', 'x.o')
        self.command('./a.out')

    def test_run_shows_the_bitmap_written_last(self):
        self.write('x.blit', '''target portable
            bitmap first(5, 5, planes: 1)
            bitmap second(2, 1, format: rgb565, buffers: 2)
            blit draw() {
                first = 1; flip(second); second[1, 0, 1, 1] = #ff00ff; flip(second)
            }''')
        self.blitc('run', 'x.blit', '--call', 'draw()', '-o', 'x.png')
        self.assertEqual(read_png(self.folder / 'x.png'), (2, 1, b'\0\0\0\xff\0\xff'))

    def test_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.check(random_program(seed, 40), ['sanitized', 'big-endian'])

    def test_plans_of_more_random_programs(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.start(random_program(1000 + seed, 100))
