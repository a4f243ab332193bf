"""Statements at and past the sizes that the hardware takes, in the simulator and in FS-UAE."""
from witness import Witnessed


class Limits(Witnessed):
    def assert_drawn(self, shape, parameters, body, *arguments):
        text = f'bitmap a({shape})\nblit f({parameters}) {{ {body} }}'
        for target in ('a500', 'a600'):
            with self.subTest(target=target):
                self.assert_agreement(text, target, ['a'], [('f', *each) for each in arguments])

    def test_rows_too_wide_for_a_blit_and_strides_too_long_for_a_modulo(self):
        self.assert_drawn('32767, 2, planes: 8, layout: interleaved', '',
                          'a[3, 0, 32760, 2] = a[7, 0]; a.plane(1) ^= a.plane(7)', ())

    def test_too_many_rows(self):
        self.assert_drawn('16, 5000, planes: 2, layout: interleaved',
                          'y in -32768..=32767, rows in 0..=32767', 'a[1, y, 9, rows] = a[2, 7]',
                          (-3, 32767), (900, 2048))

    def test_lines_too_long_for_a_blit(self):
        self.assert_drawn('16, 3000, planes: 1', 'y in -32768..=32767',
                          'line(a, 3, y, 12, 2900, pattern: $f3a1); edge(a, 15, y, -5, 2999)',
                          (5,), (-30000,))

    def test_a_fill_too_wide_for_a_blit(self):
        self.assert_drawn('3000, 2, planes: 2', 'x in -9..3000', 'fill(a[x, 0, 2990, 2])', (3,))

    def test_a_position_whose_steps_miss_the_clip_rectangle(self):
        self.assert_drawn('52, 20, planes: 2', 'y in 0..=8',
                          'a[3, y & -8, 9, 1] += a[20, 15] clip [0, 3, 8, 2]', (8,))

    def test_scratch_space_is_used_band_by_band(self):
        """All at once it would not fit in the a500's chip RAM."""
        self.assert_drawn('1280, 400, planes: 4', '', 'a[0, 2] += a[3, 0, 1280, 400]', ())
