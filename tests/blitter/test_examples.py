"""The blitter's demos keep up with the beam, and FS-UAE shows what the simulator does."""
from pathlib import Path

from support import EXAMPLES, Case, read_png, uae

DEMOS = [Path(__file__).with_name('clipped_bobs.blit'),
         *(EXAMPLES / f'{name}.blit' for name in ('bobs', 'cube', 'island', 'scroller'))]


def frozen(text):
    """The same demo, which draws 30 frames and then holds the last."""
    before, flip, after = text.rpartition('flip(screen)')
    return before.replace('every frame {', 'every frame { if frame < 30 {') + flip + ' }' + after


class Demos(Case):
    def test_each_runs_at_50_frames_a_second(self):
        for demo in DEMOS:
            with self.subTest(demo.name):
                self.blitc('check', demo, '-Werror')
                self.assertNotIn('slow-frame', self.blitc('run', demo, '--frames', 130).stderr)

    def test_each_boots_to_the_simulators_picture(self):
        for demo in DEMOS:
            with self.subTest(demo.name):
                self.write('frozen.blit', frozen(demo.read_text()))
                self.blitc('build', 'frozen.blit', '-o', 'frozen.exe')
                self.blitc('run', 'frozen.blit', '--frames', 35, '-o', 'want.png')
                want = read_png(self.folder / 'want.png')
                self.assertGreater(len(set(want[2])), 3)
                run = uae.run(exe=self.read('frozen.exe'), timeout=60,
                              until=lambda screen: screen.window() == want)
                uae.assert_same_picture(run.screen.window(), want)
