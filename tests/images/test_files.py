"""Pictures through the command line, written and read back by netpbm."""
import re
import subprocess

from support import EXAMPLES, Case, read_png

RED, BLUE, WHITE = b'\xff\0\0', b'\0\0\xff', b'\xff\xff\xff'
PIXELS = RED + BLUE + WHITE + BLUE


class Files(Case):
    def convert(self, command, name):
        self.write('source.ppm', b'P6 4 1 255\n' + PIXELS)
        done = subprocess.run(f'({command}) < source.ppm', shell=True, cwd=self.folder,
                              capture_output=True, check=True)
        return self.write(name, done.stdout)

    def dump(self, arguments, name, **options):
        self.write('x.blit', f'target portable\nbitmap b({arguments})\n')
        return self.blitc('run', 'x.blit', '--dump', f'b={name}', **options)

    def test_files_as_users_save_them(self):
        for command in ('pnmtopng', 'pnmtopng -force', 'ppmtoilbm', 'ppmtoilbm -24force'):
            for name, padding in (('My Pic.PNG', b''), ('bild ü.IFF', b'\x1a' * 77)):
                with self.subTest(command=command, name=name):
                    self.write(name, self.convert(command, name).read_bytes() + padding)
                    self.dump(f'"{name}"', 'out.png')
                    self.assertEqual(read_png(self.folder / 'out.png'), (4, 1, PIXELS))

    def test_bitmap_and_palette_agree_on_true_color(self):
        self.convert('pnmtopng -force', 'x.png')
        self.write('x.blit', '''target portable
            bitmap art("x.png")
            bitmap copy(4, 1, planes: 2)
            palette colors("x.png")
            blit draw() { copy = art }''')
        self.blitc('run', 'x.blit', '--call', 'draw()', '-o', 'out.png')
        self.assertEqual(read_png(self.folder / 'out.png'), (4, 1, PIXELS))

    def test_raw_planes_follow_the_layout(self):
        self.write('x.raw', b'\x80\0\x40\0\0\0\0\0')
        for layout, greys in (('planar', [85, 0, 0, 85]), ('interleaved', [85, 170, 0, 0])):
            self.write('x.blit', f'bitmap b("x.raw", 2, 2, planes: 2, layout: {layout})')
            self.blitc('run', 'x.blit', '--frames', 0, '--dump', 'b=out.png')
            self.assertEqual(list(read_png(self.folder / 'out.png')[2][::3]), greys)

    def test_a_format_without_alpha_drops_the_color_under_transparency(self):
        self.convert('pnmtopng -force -transparent white', 'x.png')
        self.dump('"x.png", format: rgb444', 'out.bin')
        self.assertEqual(self.read('out.bin'), b'\0\x0f\x0f\0\0\0\x0f\0')

    def test_transparency_outside_color_0_is_a_warning(self):
        self.convert('ppmtoilbm -mmethod maskplane -transparent red', 'red.iff')
        self.convert('ppmtoilbm -mmethod maskplane -transparent white', 'white.iff')
        self.assertIn('lost-transparency', self.dump('"white.iff"', 'out.bin').stderr)
        self.assertNotIn('warning', self.dump('"red.iff"', 'out.bin').stderr)

    def test_line_palettes_are_a_warning(self):
        data = self.convert('ppmtoilbm', 'x.iff').read_bytes() + b'SHAM\0\0\0\0'
        self.write('x.iff', b'FORM' + (len(data) - 8).to_bytes(4, 'big') + data[8:])
        self.assertIn('line-palettes', self.dump('"x.iff"', 'out.bin').stderr)

    def test_a_gif_holds_each_frame_exactly(self):
        demo = EXAMPLES / 'bobs.blit'
        self.blitc('run', demo, '--no-verify', '--frames', 6, '-o', 'x.gif')
        frames = []
        for number in (4, 6):
            self.blitc('run', demo, '--no-verify', '--frames', number, '-o', 'x.png')
            image = subprocess.run(f'giftopnm -image {number} x.gif | ppmtoppm', shell=True,
                                   cwd=self.folder, capture_output=True).stdout
            frames.append(re.sub(rb'^P6\s\d+\s\d+\s255\s', b'', image))
            self.assertTrue(frames[-1] == read_png(self.folder / 'x.png')[2])
        self.assertTrue(frames[0] != frames[1])
