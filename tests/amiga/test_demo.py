"""Demos: on the simulator, and as executables and disks in FS-UAE, under its AROS ROM."""
import re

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

# Moves the vectors of a 68010 or later away from address 0.
MOVER = '''
    move.l  4.w,a6
    move.l  #1024,d0
    moveq   #1,d1
    jsr     -198(a6)            ; AllocMem
    lea     move(pc),a5
    jsr     -30(a6)             ; Supervisor
    moveq   #0,d0
    rts
move:
    move.l  d0,a1
    dc.w    $4e7a,$8801         ; movec vbr,a0
    move.w  #255,d1
.copy:
    move.l  (a0)+,(a1)+
    dbra    d1,.copy
    dc.w    $4e7b,$0801         ; movec d0,vbr
    rte
'''

# Takes the vertical blank's interrupt and never gives it back. The third one holds the left button
# down, by making its pin an output.
CLICKER = '''
    xdef    install
install:
    move.l  endless_vectors,a0
    move.l  #blank,$6c(a0)
    move.w  #$c020,$9a(a6)
    rts
blank:
    move.w  #$0020,$dff09c
    move.w  #$0020,$dff09c
    subq.w  #1,left
    bne.s   .done
    bclr    #6,$bfe001
    bset    #6,$bfe201
.done:
    rte
left:   dc.w 3
'''

# A pass takes a frame and a quarter, and leaves a screen of one colour.
SLOW = '''
const COPIES = 3
bitmap screen(320, 256, planes: 2, layout: interleaved, buffers: COPIES)
table passes: i16[1]
copper view { display(screen, palette: [$000, $f00, $0f0, $00f]) }
demo {
    start(view)
    every frame {
        screen = frame & 3
        for i in 0..2 { screen ^= 3 }
        passes[0] = frame + 1
        flip(screen)
    }
}
'''

# The CPU has work to do while a blit with no idle cycles runs.
BUSY = '''
const PRIORITY = 0
bitmap a(320, 256, planes: 1)
bitmap b(320, 256, planes: 1)
table sums: i16[64]
demo {
    blitter_priority(on: PRIORITY)
    every frame {
        a = b
        for i in loop(0..400) { sums[i & 63] = sums[i & 63] + i }
    }
}
'''


class Frames(Case):
    def longest_pass(self, source, *flags):
        done = self.blitc('check', source, '-Werror', *flags)
        return int(re.search(r'the longest (\d+) raster lines', done.stdout + done.stderr)[1])

    def test_the_bobs_keep_up_with_the_frames_for_their_whole_round(self):
        done = self.blitc('run', EXAMPLES / 'bobs.blit', '--frames', 258)
        self.assertNotIn('overruns', done.stderr)
        self.assertIn('overruns', self.blitc('run', EXAMPLES / 'bobs.blit', '-D', 'BOBS=40').stderr)

    def test_a_third_buffer_saves_the_wait_after_an_overrun_and_shows_nothing_half_drawn(self):
        self.write('slow.blit', SLOW)
        passes = {}
        for copies, frames in [(2, 24), (3, 21), (3, 22), (3, 23), (3, 24)]:
            self.blitc('run', 'slow.blit', '-D', f'COPIES={copies}', '--frames', frames,
                       '--dump', 'passes=passes.bin', '-o', 'last.png')
            passes[copies] = int.from_bytes(self.read('passes.bin'), 'big')
            pixels = read_png(self.folder / 'last.png')[2]
            self.assertEqual(pixels, pixels[:3] * (320 * 256))
        self.assertEqual(passes[2], 12)
        self.assertGreaterEqual(passes[3], 16)

    def test_blitter_priority_stops_the_cpu_unless_it_runs_in_fast_ram(self):
        self.write('busy.blit', BUSY)
        self.write('fast.yaml', 'version: 1\nextends: a500\namiga:\n  fast_ram_kb: 512\n')
        shared, stopped, fast, fast_with_priority = (
            self.longest_pass('busy.blit', '-D', f'PRIORITY={on}', '--target', target)
            for target in ('a500', 'fast.yaml') for on in (0, 1))
        self.assertTrue(fast == fast_with_priority < shared < stopped, (fast, shared, stopped))


class Demo(Case):
    def assert_shows(self, source, output, *flags, target='a500', frames=4):
        self.blitc('build', source, '-o', output, '--target', target, *flags)
        self.blitc('run', source, '--frames', frames, '-o', 'want.png', '--target', target, *flags)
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

    def test_the_bobs_boot_and_show_a_frame_that_the_simulator_shows(self):
        text = (EXAMPLES / 'bobs.blit').read_text()
        self.write('bobs.blit', re.sub(r'\(frame', '(min(frame, 9)', text))
        self.assert_shows('bobs.blit', 'bobs.exe', frames=12)

    def assembled(self, text):
        self.write('helper.s', text)
        self.blitc('asm', 'helper.s', '-o', 'helper.exe')
        return self.read('helper.exe')

    def assert_gives_the_system_back(self, exe, target, script):
        # On a 68030 that has an MMU, AROS hangs in writing a file, with no demo run at all.
        no_mmu = {'cpu': '68EC030'} if '030' in target else {}
        run = uae.run(exe=self.read(exe), target=target, settings=no_mmu,
                      files={'witness': self.assembled(WITNESS), 'mover': self.assembled(MOVER)},
                      script=f'witness >before\n{script}\nwitness >after')
        self.assertEqual(len(run.files['before']), 14)
        self.assertEqual(run.files['before'], run.files['after'])

    def test_the_left_button_ends_a_demo_that_took_a_vector_wherever_the_vbr_is(self):
        self.write('endless.blit', 'extern blit install()\ndemo { install() }')
        self.write('clicker.s', CLICKER)
        self.blitc('build', 'endless.blit', 'clicker.s', '-o', 'endless.exe', '--no-verify')
        self.assert_gives_the_system_back('endless.exe', 'a500', 'prog')
        self.assert_gives_the_system_back('endless.exe', 'a1200', 'mover\nprog')

    def test_a_timed_demo_gives_the_system_back(self):
        self.write('timed.blit', TIMED)
        self.blitc('build', 'timed.blit', '-o', 'timed.exe')
        for target in ('a500', 'a1200_030', 'a1200_060'):
            with self.subTest(target):
                self.assert_gives_the_system_back('timed.exe', target, 'prog\nprog')
