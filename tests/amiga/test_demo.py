"""Executables and disks in FS-UAE, under its AROS ROM."""
from support import EXAMPLES, Case, read_png, uae

TIMED = '''
bitmap screen(320, 256, planes: 1, buffers: 2)
copper view { display(screen, palette: [$008, $ff0]) }
demo(frames: 5) {
    start(view)
    blitter_priority()
    every frame { screen[frame * 20, 10, 16, 16] = 1; flip(screen) }
}
'''

# Prints the system's state.
WITNESS = '''
    move.l  4.w,a6
    lea     graphics(pc),a1
    jsr     -408(a6)
    move.l  d0,a6
    jsr     -270(a6)            ; WaitTOF needs the interrupts back
    jsr     -456(a6)            ; OwnBlitter would wait for ever
    jsr     -462(a6)
    lea     state(pc),a2
    move.l  34(a6),(a2)+        ; gb_ActiView
    move.w  $dff002,d0
    and.w   #$07ef,d0
    move.w  d0,(a2)+
    move.w  $dff01c,d0
    and.w   #$ffbf,d0           ; the blitter's interrupt comes and goes
    move.w  d0,(a2)+
    move.l  $6c.w,(a2)+
    move.l  4.w,a6
    move.w  294(a6),(a2)+       ; IDNestCnt and TDNestCnt
    lea     dos(pc),a1
    jsr     -408(a6)
    move.l  d0,a6
    jsr     -60(a6)             ; Output
    move.l  d0,d1
    lea     state(pc),a2
    move.l  a2,d2
    moveq   #14,d3
    jsr     -48(a6)             ; Write
    moveq   #0,d0
    rts
state:      ds.b 14
graphics:   dc.b 'graphics.library',0
dos:        dc.b 'dos.library',0
'''


class Demo(Case):
    def assert_shows(self, source, output, *flags, target='a500'):
        self.blitc('build', source, '-o', output, '--target', target, *flags)
        self.blitc('run', source, '-o', 'want.png', '--target', target, *flags)
        want = read_png(self.folder / 'want.png')
        run = uae.run(**{output[-3:]: self.read(output)}, target=target, timeout=60,
                      until=lambda screen: screen.window() == want)
        uae.assert_same_picture(run.screen.window(), want)
        self.assertGreater(len(set(want[2])), 2)

    def test_the_sky_is_the_simulators_pixel_for_pixel(self):
        self.assert_shows(EXAMPLES / 'sky.blit', 'sky.exe')

    def test_a_disk_boots_to_the_same_picture(self):
        self.assert_shows(EXAMPLES / 'sky.blit', 'sky.adf')

    def test_a_program_with_no_demo_shows_its_list_on_aga(self):
        self.write('bars.blit', '''
            bitmap b(320, 256, planes: 2) = [x / 80 for y in 0..256 for x in 0..320]
            copper view { display(b, palette: [$000, $f00, $0f8, $33f]) }''')
        self.assert_shows('bars.blit', 'bars.exe', '--target', 'a500', target='a1200')

    def test_a_timed_demo_gives_the_system_back(self):
        self.write('timed.blit', TIMED)
        self.write('witness.s', WITNESS)
        self.blitc('build', 'timed.blit', '-o', 'timed.exe')
        self.blitc('asm', 'witness.s', '-o', 'witness.exe')
        for target in ('a500', 'a1200'):
            with self.subTest(target):
                run = uae.run(exe=self.read('timed.exe'), target=target,
                              files={'witness': self.read('witness.exe')},
                              script='witness >before\nprog\nprog\nwitness >after')
                self.assertEqual(len(run.files['before']), 14)
                self.assertEqual(run.files['before'], run.files['after'])
