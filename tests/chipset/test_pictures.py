"""Seeded random raw copper lists draw the same raster in the simulator and in FS-UAE.

docs/simulator.md lists what the lists keep clear of, because there the two disagree.
"""
import lists
from support import uae
from witness import ROUNDS, Witnessed

FIRST_COLUMN = 0x5c
MODES = 'hires ham dual scroll overscan '


def columns(picture, first, end):
    width, height, pixels = picture
    left, right = 2 * (first - FIRST_COLUMN), 2 * (end - FIRST_COLUMN)
    return right - left, height, b''.join(pixels[3 * (y * width + left):3 * (y * width + right)]
                                          for y in range(height))


def first_wrong_band(copper, ours, theirs, first_line):
    size = 3 * ours[0]
    rows = (y for y in range(ours[1]) if ours[2][y * size:][:size] != theirs[2][y * size:][:size])
    line = first_line + next(rows) // (1 + ('interlace' in copper.features))
    return f'line {line}: {copper.notes.get(line - line % lists.BAND)}'


class RandomLists(Witnessed):
    def compare(self, target, features, first=FIRST_COLUMN, end=0x1d4):
        """Returns the numbers of planes that were covered."""
        depths = set()
        for seed in range(ROUNDS):
            copper = lists.RandomList(target, f'{target} {features} {seed}', set(features.split()))
            depths |= copper.depths
            with self.subTest(seed=seed):
                self.compare_list(target, copper, first, end)
        return depths

    def compare_list(self, target, copper, first, end):
        ours, theirs = self.run_both(target, self.image(lists.SHOW, copper.data()), True)
        width, height, pixels = ours.picture
        top = theirs.screen.first_line
        seen = theirs.screen.window(width, height, FIRST_COLUMN, top, hires=True,
                                    interlaced='interlace' in copper.features)
        pair = [columns(picture, first, end) for picture in (ours.picture, seen)]
        if pair[0] != pair[1]:
            self.fail(f'{uae.picture_difference(*pair)}\n{first_wrong_band(copper, *pair, top)}')
        self.assertEqual(ours.hazards, [])
        self.assertGreater(len(set(zip(pixels[::3], pixels[1::3], pixels[2::3]))), 8)

    def test_colors_in_mid_line_under_each_number_of_planes(self):
        self.assertEqual(self.compare('a500', 'colors each-depth'), set(range(7)))
        self.assertEqual(self.compare('a1200', 'colors each-depth'), set(range(9)))

    def test_ocs_waits_and_skips(self):
        self.compare('a500', 'colors skips masks hires')

    def test_ocs_jumps(self):
        self.compare('a500', 'colors jumps')

    def test_ocs_modes(self):
        self.compare('a500', MODES + 'colors')

    def test_ocs_sprites(self):
        self.compare('a500', MODES + 'sprites mid-priority')

    def test_ocs_sprites_moved_in_the_line(self):
        self.compare('a500', 'sprites mid-sprite')

    def test_ocs_fetch_changed_in_the_line(self):
        self.compare('a500', 'hires mid-modulo mid-pointer')
        self.compare('a500', 'hires mid-scroll')

    def test_ocs_window_and_playfields_changed_in_the_line(self):
        self.compare('a500', 'mid-window')
        self.compare('a500', 'mid-dual')

    def test_ocs_interlace(self):
        self.compare('a500', 'interlace hires')

    def test_ntsc(self):
        self.compare('a500_ntsc', MODES + 'sprites colors')

    def test_ecs_super_hires(self):
        self.compare('a600', 'super-hires')

    def test_ecs_border(self):
        self.compare('a600', 'border hires sprites colors')

    def test_aga_waits_and_skips(self):
        self.compare('a1200', 'colors skips masks hires fetch banks')

    def test_aga_modes(self):
        self.compare('a1200', MODES + 'fetch banks colors')

    def test_aga_sprites(self):
        self.compare('a1200', MODES + 'fetch banks sprites')

    def test_aga_border_sprites(self):
        self.compare('a1200', 'border-sprites sprites overscan')

    def test_aga_super_hires(self):
        self.compare('a1200', 'super-hires fetch banks ham dual colors')

    def test_aga_half_pixels(self):
        self.compare('a1200', 'hires fetch fine-scroll', 0x82, 0x1c1)
        self.compare('a1200', 'hires sprites fine-sprites', 0x82, 0x1c1)

    def test_aga_changes_in_the_line(self):
        self.compare('a1200', 'hires fetch mid-flip mid-modulo mid-pointer')

    def test_aga_ntsc_interlace(self):
        self.compare('a1200_ntsc', 'interlace hires fetch')
