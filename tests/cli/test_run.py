"""blitc run: --load, --call and --dump."""
import random

from support import Case, read_png

PROGRAM = '''
bitmap a(32, 2, planes: 1)
bitmap b(32, 2, planes: 1)
bitmap fixed(16, 1, planes: 1) = [1 for x in 0..16]
table log: i16[2]
blit copy(y in 0..2) { b[0, y, 32, 1] = ~a[0, 0] }
blit note(value in -9..9) { log[1] = log[0]; log[0] = value }
'''


class Run(Case):
    def setUp(self):
        super().setUp()
        self.write('a.blit', PROGRAM)
        self.noise = random.Random(1).randbytes(8)
        self.write('in.raw', self.noise)

    def test_loads_calls_and_dumps_come_in_that_order(self):
        for target in ('a500', 'a1200'):
            self.blitc('run', 'a.blit', '--target', target, '--dump', 'b=b.raw', '--dump',
                       'log=log.raw', '--call', 'note(-1)', '--call', 'copy(1)', '--call',
                       'note(2 * 3)', '--load', 'a=in.raw')
            self.assertEqual(self.read('b.raw'), bytes(4) + bytes(255 - x for x in self.noise[:4]))
            self.assertEqual(self.read('log.raw'), b'\0\6\xff\xff')

    def test_pixels_survive_a_png(self):
        self.blitc('run', 'a.blit', '--load', 'a=in.raw', '--dump', 'a=a.PNG')
        self.blitc('run', 'a.blit', '--load', 'b=a.PNG', '--dump', 'b=b.raw')
        self.assertEqual(self.read('b.raw'), self.noise)

    def test_a_slow_demo_runs_until_its_picture_is_there(self):
        for options, last in (('', 3), ('(frames: 6)', 5)):
            self.write('slow.blit', f'''
                bitmap screen(320, 256, planes: 3, buffers: 2)
                copper view {{ display(screen, palette: [0, 1, 2, 3, 4, 5, 6, 7]) }}
                demo{options} {{
                    start(view)
                    every frame {{
                        for i in 0..6 {{ screen = ~old }}
                        screen = frame & 7
                        flip(screen)
                    }}
                }}''')
            self.blitc('run', 'slow.blit', '-o', 'a.png')
            self.assertEqual(read_png(self.folder / 'a.png')[2][:3], bytes([0, 0, 17 * last]))

    def test_mistakes(self):
        self.write('short.raw', b'123')
        for words, message in {
            ('--load', 'lgo=in.raw'): "did you mean 'log'?",
            ('--load', 'a=short.raw'): "has 3 bytes, but 'a' has 8",
            ('--load', 'a=missing.raw'): 'cannot read',
            ('--load', 'fixed=in.raw'): 'mutable: true',
            ('--dump', 'log=log.png'): 'no bitmap',
            ('--call', 'copy(2)'): 'outside the range',
            ('--call', 'copy()'): "needs its argument 'y'",
            ('--call', 'cpoy(1)'): "did you mean 'copy'?",
            ('--call', 'copy(log[0])'): 'must be constants',
            ('--call', 'copy(1'): 'expected',
            ('--frames', '0', '-o', 'a.png'): 'no frame was run',
        }.items():
            self.assertIn(message, self.blitc('run', 'a.blit', *words, status=1).stderr, words)

    def test_the_first_frame_of_a_still_demo_shows_its_list(self):
        self.write('a.blit', 'copper view { COLOR00 = $f80 }\ndemo { start(view) }\n')
        self.blitc('run', 'a.blit', '--frames', '1', '-o', 'a.png')
        self.assertEqual(read_png(self.folder / 'a.png')[2], bytes.fromhex('ff8800') * 320 * 256)

    def test_a_timed_demo_makes_all_its_passes_though_they_overrun(self):
        self.write('a.blit', '''bitmap screen(320, 256, planes: 5)
            table passes: i16[1]
            demo(frames: 3) { every frame { for i in 0..4 { screen ^= 31 }; passes[0] += 1 } }''')
        self.blitc('run', 'a.blit', '--dump', 'passes=passes.bin')
        self.assertEqual(self.read('passes.bin'), bytes([0, 3]))

    def test_a_demo_whose_pass_never_ends_is_stopped(self):
        self.write('a.blit', 'extern blit spin()\ndemo { every frame { spin() } }\n')
        self.write('spin.s', '\txdef spin\nspin:\tbra spin\n')
        self.assertIn('error', self.blitc('run', 'a.blit', 'spin.s', status=1).stderr)
