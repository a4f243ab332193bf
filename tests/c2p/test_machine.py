"""Conversions on the whole machine, in FS-UAE: pictures, the blitter's chains, and the switch."""
import re

from c2p.conversions import HAM12, HAM15, Conversion, ConversionCase
from support import EXAMPLES, read_png, uae

SWATCHES = '''
c2p convert(64, 8, {arguments})
table chunky: {element} = [scramble(convert, rgb(4 * x, 36 * y, 255 - 4 * x))
                           for y in 0..8 for x in 0..64]
bitmap screen(256, 8, planes: {planes})
copper view {{ display(screen, mode: ham{planes}, palette: [$000]) }}
demo {{ ham_control(convert, screen); convert(chunky, screen); start(view) }}
'''

# The effect takes about as long as the display is on, and the conversion as long as it is off.
RACE = '''
c2p convert(320, 192, mode: ham8, bits: "{bits}", fourth: inexact, background: true)
table chunky: u16[320 * 192]
table other: u16[20000]
bitmap screen(1280, 192, planes: 8)
blit effect() {{
    for pass in loop(0..8) {{ for i in loop(0..20000) {{ other[i] = other[i] + i }} }}
}}
copper view {{
    display(screen, resolution: superhires, mode: ham8, palette: [$000])
    wait(43); interrupt()
    wait(44 + 192); interrupt()
}}
demo(frames: 2) {{ start(view); allow("slow-frame") {{ every frame {{ {body} }} }} }}
'''


class Pictures(ConversionCase):
    def assert_boots(self, name, reduce, **window):
        words = EXAMPLES / name, '-D', 'SPEED=0', '--no-verify'
        self.blitc('build', *words, '-o', 'demo.exe')
        self.blitc('run', *words, '--frames', 20, '-o', 'want.png')
        want = reduce(read_png(self.folder / 'want.png'))
        self.assertGreater(len({want[2][at:at + 3] for at in range(0, len(want[2]), 3)}), 150)
        run = uae.run(exe=self.read('demo.exe'), target='a1200_030', timeout=100,
                      until=lambda screen: screen.window(**window) == want)
        uae.assert_same_picture(run.screen.window(**window), want)

    def test_the_chunky_example_boots(self):
        self.assert_boots('chunky.blit', lambda picture: picture)

    def test_the_true_color_example_boots(self):
        self.assert_boots('true_color.blit', uae.sample_super_hires,
                          width=640, height=192, line=76, hires=True)

    def test_scrambled_colors_come_out_as_themselves(self):
        for arguments, element, planes, bits in (
                (f'mode: ham6, bits: "{HAM12}"', 'u16', 6, (4, 4, 4)),
                (f'mode: ham8, bits: "{HAM15}"', 'u16', 8, (5, 5, 5)),
                (f'mode: ham8, bits: "{HAM15}", fourth: inexact', 'u16', 8, (5, 5, 5)),
                ('mode: ham8, format: rgb565', 'u16', 8, (5, 6, 5)),
                ('mode: ham8, format: argb8888', 'u32', 8, (6, 6, 6))):
            with self.subTest(arguments):
                self.write('ham.blit', SWATCHES.format(arguments=arguments, element=element,
                                                       planes=planes))
                self.blitc('run', 'ham.blit', '--target', 'a1200_030', '--frames', 3,
                           '-o', 'ham.png')
                width, _, pixels = read_png(self.folder / 'ham.png')
                for x, y in ((x, y) for x in range(64) for y in range(8)):
                    # The third screen pixel is the first to have all three channels.
                    for k in (2,) if 'inexact' in arguments else (2, 3):
                        at = 3 * (y * width + 4 * x + k)
                        for shown, wanted, kept in zip(pixels[at:at + 3],
                                                       (4 * x, 36 * y, 255 - 4 * x), bits):
                            self.assertEqual(shown >> 8 - kept, wanted >> 8 - kept, (x, y, k))


class Chains(ConversionCase):
    def assert_converts_in_uae(self, conversion, target, program):
        """Runs the demo with no OS under it, on buffers of noise."""
        symbols = self.build(conversion.source() + program, target)
        chunky, planes = conversion.random_buffers()
        image = bytearray(self.read('c2p.bin'))
        for name, data in (('chunky', chunky), ('screen', planes)):
            at = symbols[name] - min(symbols.values())
            image[at:at + len(data)] = data
        self.write('image.raw', bytes(image))
        self.write('boot.s', f'''
            lea     $dff000,a6
            move.w  #$2000,sr
            move.w  #$82c0,$96(a6)
            jsr     {symbols['c2p_init']}
            jmp     {symbols['c2p_demo']}''')
        self.blitc('asm', 'boot.s', '-o', 'boot.bin')
        run = uae.run(binary=self.read('boot.bin').ljust(256, b'\0') + image, target=target,
                      org=min(symbols.values()) - 256)
        after = run.chip[symbols['screen']:][:len(planes)]
        self.assertTrue(after == conversion.converted(chunky, planes), 'wrong planes in FS-UAE')

    def test_the_cpu_starts_each_blit(self):
        for target, conversion in (
                ('a500', Conversion(160, 128, 4, (2, 1), 'interleaved', 'blitter')),
                ('a500', Conversion(320, 64, 4, using='both')),
                ('a1200', Conversion(320, 64, 8, using='both')),
                ('a1200', Conversion(80, 32, mode='ham6', bits=HAM12, using='both')),
                ('a1200', Conversion(72, 9, 7, (2, 2), 'interleaved', 'both'))):
            with self.subTest(conversion.source()):
                self.assert_converts_in_uae(conversion, target,
                                            'demo(frames: 1) { convert(chunky, screen) }')

    def test_the_copper_starts_each_blit(self):
        self.assert_converts_in_uae(Conversion(80, 32, mode='ham6', bits=HAM12, using='blitter'),
                                    'a500', '''
            copper view { chain(convert, chunky, screen) }
            demo(frames: 3) { start(view) }''')

    def test_a_chain_follows_a_flip(self):
        self.write('flip.blit', """
            c2p convert(32, 2, planes: 2, using: blitter)
            bitmap chunky(32, 2, format: index8, mutable: true) = [x % 4 for x in 0..64]
            bitmap screen(32, 2, planes: 2, buffers: 2)
            copper view(buffers: 2) {
                display(screen, palette: [$000, $f00, $0f0, $00f])
                wait(100)
                chain(convert, chunky, screen)
            }
            demo { start(view); every frame { flip(screen, view) } }""")
        for frames in (6, 7):
            self.blitc('run', 'flip.blit', '--frames', frames, '-o', 'flip.png')
            self.assertEqual(read_png(self.folder / 'flip.png')[2][:12].hex(),
                             '000000' 'ff0000' '00ff00' '0000ff')

    def test_an_interrupt_does_the_rest(self):
        for target, using in (('a500', 'blitter'), ('a1200', 'both'), ('a500', 'cpu'),
                              ('a1200', 'cpu')):
            with self.subTest(f'{using} on {target}'):
                conversion = Conversion(320, 100, 5, using=using, extra=', background: true')
                self.assert_converts_in_uae(conversion, target, '''
                    table other: u16[9000]
                    copper view { wait(43); interrupt(); wait(144); interrupt() }
                    demo(frames: 1) {
                        start(view)
                        meanwhile(convert, chunky, screen) {
                            for i in loop(0..9000) { other[i] = i }
                        }
                    }''')


class Switch(ConversionCase):
    def lines_of(self, body):
        self.write('race.blit', RACE.format(bits=HAM15, body=body))
        done = self.blitc('check', 'race.blit', '--target', 'a1200_030')
        return int(re.search(r'the longest (\d+) raster lines', done.stdout + done.stderr)[1])

    def test_it_saves_time(self):
        in_turn = self.lines_of('convert(chunky, screen); effect()')
        switched = self.lines_of('meanwhile(convert, chunky, screen) { effect() }')
        self.assertLess(switched, 0.9 * in_turn)
