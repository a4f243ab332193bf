"""Each primitive against pixels from elsewhere: a drawing, real-number geometry, or netpbm."""
import math
import random
import subprocess

from storm import StormCase, art, bitmap

FOUR = [[1, 2, 3], [4, 0, 6]]
RANDOM = random.Random(6)
NOISE = [[RANDOM.randrange(256) for _ in range(12)] for _ in range(8)]
WAVES = [
    [round(128 + 60 * math.sin(x / 3) + 50 * math.cos(y / 2.5)) for x in range(24)]
    for y in range(16)
]


def netpbm(rows, command):
    image = (
        f'P2 {len(rows[0])} {len(rows)} 255\n'
        + ' '.join(str(v) for row in rows for v in row)
        + '\n'
    )
    words = subprocess.run(
        f'{command} | pnmtoplainpnm',
        shell=True,
        input=image,
        capture_output=True,
        text=True,
        check=True,
    ).stdout.split()
    width, values = int(words[1]), [int(word) for word in words[4:]]
    return [values[at : at + width] for at in range(0, len(values), width)]


def grid(width, height, pixel):
    return [[pixel(x, y) for x in range(width)] for y in range(height)]


class Pictures(StormCase):
    def assert_drawn(self, statements, drawing, declarations=''):
        rows = art(drawing)
        self.assertEqual(self.draw(statements, len(rows[0]), len(rows), declarations), rows)

    def assert_near(self, actual, expected, tolerance, margin=0):
        for y in range(margin, len(expected) - margin):
            for x in range(margin, len(expected[0]) - margin):
                self.assertLessEqual(abs(actual[y][x] - expected[y][x]), tolerance, f'at {x}, {y}')


class Memory(Pictures):
    def test_fills_copies_and_patterns(self):
        self.assert_drawn(
            'd[0, 0, 2, 2] = 7; d[3, 0] = s; d[1, 2, 5, 2] = tile(s)',
            '77.123 77.4.6 .23123 ..64.6',
            bitmap('s', FOUR, 'index4'),
        )

    def test_linear_copy_widens(self):
        self.assert_drawn('copy(d, s)', '123 4.6', bitmap('s', FOUR, 'index4'))

    def test_all_256_minterms(self):
        def expression(minterm):
            return (
                ' | '.join(
                    '('
                    + ' & '.join(
                        name if row & bit else f'~{name}' for name, bit in zip('abc', (4, 2, 1))
                    )
                    + ')'
                    for row in range(8)
                    if minterm >> row & 1
                )
                or '0'
            )

        sources = bitmap('a', [[0xF0]]) + bitmap('b', [[0xCC]]) + bitmap('c', [[0xAA]])
        statements = '\n'.join(f'd[{m}, 0, 1, 1] = {expression(m)}' for m in range(256))
        self.assertEqual(self.draw(statements, 256, 1, sources), [list(range(256))])

    def test_overlapping_copy_reads_first(self):
        self.assert_drawn(
            'd[0, 0] = s; d[1, 0, 3, 2] = d[0, 0]; sprite(d, d[0, 0, 2, 2], 1, 0, masked: false)',
            '1113 4446',
            bitmap('s', FOUR),
        )

    def test_flips_and_turns_match_pamflip(self):
        cases = {
            'flip_x: true': '-lr',
            'flip_y: true': '-tb',
            'turns: 1': '-cw',
            'turns: 2': '-r180',
            'turns: 3': '-ccw',
            'flip_y: true, turns: 1': '-xy',
        }
        for arguments, option in cases.items():
            expected = netpbm(NOISE, f'pamflip {option}')
            self.assertEqual(
                self.draw(
                    f'copy(d, s, {arguments})', len(expected[0]), len(expected), bitmap('s', NOISE)
                ),
                expected,
            )

    def test_conversions(self):
        colors = 'palette p([#ff0000, #00ff00, #0000ff, #808080])\n' + bitmap('s', [[0, 1, 2, 3]])
        self.assertEqual(
            self.draw('copy(d, s, palette: p)', 4, 1, colors, 'rgb565'),
            [[0xF800, 0x07E0, 0x001F, 0x8410]],
        )
        for source, pixel in ('rgba8888', 0x11223344), ('argb8888', 0x44112233):
            self.assertEqual(
                self.draw('copy(d, s)', 1, 1, bitmap('s', [[pixel]], source), 'bgra8888'),
                [[0x33221144]],
            )
        # JPEG's values for red, green, blue and grey.
        self.assertEqual(
            self.draw('copy(d, s, palette: p, space: ycbcr)', 4, 1, colors, 'argb8888'),
            [[0xFF4C55FF, 0xFF962C15, 0xFF1DFF6B, 0xFF808080]],
        )

    def test_color_key(self):
        self.assert_drawn(
            'color_key(m, s, 4); d = m',
            '111 .11',
            bitmap('s', FOUR) + 'bitmap m(3, 2, format: index1)',
        )


class Sprites(Pictures):
    def test_masked(self):
        self.assert_drawn(
            'd = 9; d[-1, 0] = s through s.mask; sprite(d, s, 3, 1, key: 1)',
            '239999 969923 9994.6',
            bitmap('s', FOUR, 'index4'),
        )

    def test_alpha_by_pixel_and_by_palette_entry(self):
        declarations = (
            bitmap('s', [[0xFF000000, 0xFF000033, 0xFF0000FF]], 'rgba8888')
            + bitmap('i', [[0, 1, 2]])
            + 'palette p([#ff0000, #ff0000, #ff0000])'
        )
        rows = self.draw(
            'd = #0000ff; sprite(d, s, 0, 0, blend: alpha)\n'
            'sprite(d, i, 0, 1, blend: alpha, palette: p, alpha: [0, 51, 255])',
            3,
            2,
            declarations,
            'argb8888',
        )
        self.assertEqual(rows, [[0xFF0000FF, 0xFF3300CC, 0xFFFF0000]] * 2)

    def test_nearest_matches_pamenlarge(self):
        self.assertEqual(
            self.draw('stretch(d, s)', 36, 16, bitmap('s', NOISE)),
            netpbm(NOISE, 'pamenlarge -xscale=3 -yscale=2'),
        )

    def test_filters_match_pamscale(self):
        for name, options, width, height, margin in (
            ('box', '', 9, 5, 0),
            ('bilinear', '-filter=triangle', 60, 48, 2),
            ('lanczos', '-filter=lanczos', 60, 48, 9),
            ('lanczos', '-filter=lanczos', 16, 12, 3),
        ):
            # pamscale undoes a gamma before it filters, so it gets one to undo.
            expected = netpbm(
                WAVES,
                f'pnmgamma -lineartobt709 -maxval=65535 | '
                f'pamscale -width={width} -height={height} {options} | '
                'pnmgamma -bt709tolinear | pamdepth 255',
            )
            self.assert_near(
                self.draw(f'stretch(d, s, filter: {name})', width, height, bitmap('s', WAVES)),
                expected,
                2,
                margin,
            )

    def test_lanczos_rings_at_an_edge(self):
        row = self.draw(
            'stretch(d, s, filter: lanczos)', 32, 1, bitmap('s', [[50] * 4 + [200] * 4])
        )[0]
        self.assertTrue(min(row) < 45 and max(row) > 205, row)

    def test_affine_shears_and_wraps(self):
        self.assert_drawn(
            'affine(d[0, 0, 5, 2], s, [1, -1, 0, 1], offset: [0.5, 0])\n'
            'affine(d[0, 2, 5, 2], s, [128, 0, 0, 256], fraction: 8, offset: [2, 0], wrap: true)',
            '123.. .4.6. 33112 6644.',
            bitmap('s', FOUR),
        )

    def test_rotation(self):
        self.assertEqual(
            self.draw('rotate(d, s, 4, 6, 90, masked: false)', 8, 12, bitmap('s', NOISE)),
            netpbm(NOISE, 'pamflip -cw'),
        )
        ramp = grid(20, 20, lambda x, y: 10 * x + 5)
        sine, cosine = math.sin(math.radians(30)), math.cos(math.radians(30))
        self.assert_near(
            self.draw('rotate(d, s, 8, 8, 30, zoom: 512)', 16, 16, bitmap('s', ramp)),
            grid(16, 16, lambda x, y: 100 + 5 * (cosine * (x - 7.5) + sine * (y - 7.5))),
            1,
        )

    def test_composite_and_span_fill(self):
        self.assert_drawn(
            'span_fill(d, t, 9); composite(d, s, clip: t)',
            '.23. 4.69 ....',
            bitmap('s', FOUR) + 'table t: i16 = [1, 3, -5, 99]',
        )


class TileMaps(Pictures):
    TILES = bitmap('t', art('1256 3478'), more=', cell: (2, 2)') + bitmap('m', [[0, 1], [1, 9]])

    def test_flat(self):
        self.assert_drawn(
            'draw_map(d, m, t, scroll_x: 1, wrap: true)', '25612 47834 6..56 8..78', self.TILES
        )

    def test_affine(self):
        self.assert_drawn(
            'draw_map(d, m, t, matrix: [0, 1, 1, 0])', '1357. 2468. 57... 68...', self.TILES
        )

    def test_perspective(self):
        self.assert_drawn(
            'draw_map(d, m, t, lines: l)',
            '1256 3344 1357 ....',
            self.TILES + 'table l: i32 = [0, 0, 65536, 0,  0, 65536, 32768, 0,  0, 0, 0, 65536]',
        )


class Vectors(Pictures):
    def test_line_steps_aside_at_a_tie(self):
        self.assert_drawn(
            'line(d, 0, 0, 4, 1, 1); line(d, 4, 3, 0, 2, 2); '
            'line(d, 0, 4, 4, 4, 3, pattern: $b000)',
            '11... ..111 222.. ...22 3.33.',
        )

    def test_wu_line(self):
        self.assertEqual(
            self.draw('line(d, 0, 0, 5, 1, 255, antialias: true)', 6, 2),
            [[255, 204, 153, 102, 51, 0], [0, 51, 102, 153, 204, 255]],
        )

    def test_bloom_follows_the_published_formula(self):
        column = [
            row[10]
            for row in self.draw(
                'bloom_line(d, 0, 8, 20, 8, 255, intensity: 255, falloff: 128)', 21, 17
            )
        ]
        levels = [255 * (128 / 255) ** abs(y - 8) for y in range(17)]
        self.assertEqual(column, [int(level) if level >= 4 else 0 for level in levels])

    def test_bloom_has_round_ends_and_adds_up(self):
        def level(x, y):
            along = min(max(((x - 10) * 12 + (y - 10) * 5) / 169, 0), 1)
            return min(
                255, 2 * 100 * (200 / 255) ** math.hypot(x - 10 - 12 * along, y - 10 - 5 * along)
            )

        self.assert_near(
            self.draw(
                'for i in 0..2 { '
                'bloom_line(d, 10, 10, 22, 15, 255, intensity: 100, falloff: 200) }',
                30,
                24,
            ),
            grid(30, 24, level),
            8,
        )

    def test_presets(self):
        rows = self.draw('bloom_line(d, 0, 0, 0, 0, 255, preset: asteroids)', 5, 1)
        self.assertEqual(rows, [[255, 64, 16, 4, 0]])

    def test_particles(self):
        self.assert_drawn(
            'particle(d, 0, 0, 5); particle(d, 4, 2, 7, size: 3)',
            '5..777. ..77777 ..77777 ..77777 ...777.',
        )
        self.assertEqual(
            self.draw('particle(d, 0, 0, 255, size: 2, intensity: 200, falloff: 51)', 6, 1),
            [[200, 200, 40, 8, 0, 0]],
        )

    def test_trails(self):
        self.assertEqual(
            self.draw(
                'trail(d, 0, 0, 8, 0, 255, count: 5, intensity: 200)\n'
                'trail(d, 0, 1, 8, 1, 255, count: 5, intensity: 192, fade: exponential)',
                9,
                2,
            ),
            [[200, 0, 160, 0, 120, 0, 80, 0, 40], [192, 0, 96, 0, 48, 0, 24, 0, 12]],
        )


class Shapes(Pictures):
    def test_rectangles(self):
        self.assert_drawn(
            'rectangle(d[0, 0, 7, 5], 1, radius: 2); rectangle(d[5, 2, 9, 2], 2, blend: add)',
            '.11111.. 1111111. 11111332 11111332 .11111..',
        )

    def test_circle_and_ellipse(self):
        self.assertEqual(
            self.draw('circle(d, 9, 9, 8, 1); ellipse(d, 12, 5, 11, 4, 2, blend: xor)', 24, 20),
            grid(
                24,
                20,
                lambda x, y: (math.hypot(x - 9, y - 9) <= 8.5)
                + 2 * (math.hypot((x - 12) / 11.5, (y - 5) / 4.5) <= 1),
            ),
        )

    def test_outline_is_a_ring_one_pixel_wide(self):
        def share(x, y):
            return (
                255
                * sum(
                    abs(math.hypot(x - 10.475 + i / 20, y - 10.475 + j / 20) - 8) <= 0.5
                    for i in range(20)
                    for j in range(20)
                )
                / 400
            )

        rows = self.draw('circle(d, 10, 10, 8, 255, outline: true)', 21, 21)
        self.assert_near(rows, grid(21, 21, share), 32)
        self.assertAlmostEqual(sum(map(sum, rows)) / 255, math.tau * 8, delta=1)

    def test_arc_and_sector(self):
        def pixel(x, y):
            angle, far = math.degrees(math.atan2(y, x)) % 360, math.hypot(x, y)
            return (far <= 6.5 and (20 <= angle < 250 or far == 0)) + 2 * (
                7.5 < far <= 9.5 and (angle >= 300 or angle < 90)
            )

        self.assertEqual(
            self.draw(
                'sector(d, 10, 10, 6, 20, 250, 1); arc(d, 10, 10, 9, -60, 90, 2, thickness: 2)',
                21,
                21,
            ),
            grid(21, 21, lambda x, y: pixel(x - 10, y - 10)),
        )

    def test_triangles_that_share_an_edge_cover_each_pixel_once(self):
        self.assert_drawn(
            'triangle(d, 0, 0, 4, 0, 4, 4, 1, blend: add); '
            'triangle(d, 0, 0, 4, 4, 0, 4, 2, blend: add)',
            '1111. 2111. 2211. 2221. .....',
        )

    def test_textured_triangles(self):
        quad = (
            'textured_triangle(d, s, (0, 0, 0, 0), (12, 0, 12, 0), (12, 8, 12, 8))\n'
            'textured_triangle(d, s, (0, 0, 0, 0), (0, 8, 0, 8), (12, 8, 12, 8), filter: bilinear)'
        )
        self.assertEqual(self.draw(quad, 12, 8, bitmap('s', NOISE)), NOISE)

    def test_perspective_correction(self):
        row = self.draw(
            'textured_triangle(d, s, (0, 0, 0, 0, 1), (40, 0, 200, 0, 3), (0, 999, 0, 0, 1))',
            39,
            1,
            bitmap('s', [range(200)]),
        )[0]
        shares = [(x + 0.5) / 40 for x in range(39)]
        self.assert_near([row], [[200 * (t / 3) / (1 - t + t / 3) - 0.5 for t in shares]], 0.5)

    def test_flood_fill_does_not_pass_corners(self):
        self.assert_drawn(
            'd = s; flood_fill(d, 2, 1, 7, 1)',
            '.1111.. 1777711 1711771 171.171 .11.11.',
            bitmap('s', art('.1111.. 1.7.311 1.11..1 1.1.1.1 .11.11.')),
        )


class Text(Pictures):
    FONT = bitmap('f', art('.1.1.1 111.1.'), 'index1', ', cell: (3, 2)')

    def test_glyphs(self):
        grey = bitmap('g4', art('f5'), 'index4') + bitmap('g8', [[0, 12]])
        self.assert_drawn(
            'draw_glyph(d, f, 0, 0, 66, first: 65, color: 9, background: 2); '
            'draw_glyph(d, g4, 3, 0, 32, color: 9)\n'
            'd[3, 1, 2, 1] = 1; draw_glyph(d, g8, 3, 1, 32)',
            '92993 2921c',
            self.FONT + grey,
        )

    def test_advances_kerning_line_breaks_and_bounds(self):
        rows = self.draw(
            'draw_string(d, f, 1, 0, "ABA\\nB", first: 65, color: 1, advances: [4, 3], '
            'kerning: [("AB", -2)], bounds: box)',
            10,
            4,
            self.FONT + 'table box: i16[4]',
            dumps=['box'],
        )
        self.assertEqual(rows, art('..11.1.1.. .1111.111. .1.1...... ..1.......'))
        self.assertEqual(self.table('box', 4), [[1, 0, 9, 4]])

    def test_monospace_from_a_table(self):
        self.assert_drawn(
            'draw_string(d, f, 0, 0, t, first: 65)',
            '1.1.1.... .1.111...',
            self.FONT + 'table t: u8 = [66, 65, 0, 65]',
        )


class Rays(Pictures):
    WALLS = '''table w: i16 = [512, 900, 512, -900, 5,  1,  2,
                               768, 900, 768, -900, 6, -1, -1,
                               256,  50, 256,  -50, 7, -1, -1]
    '''

    def test_bsp_lists_the_nearest_first(self):
        self.draw(
            'bsp_order(a, w, 0, 0); bsp_order(b, w, 600, 0); bsp_order(c, w, 999, 0)',
            1,
            1,
            self.WALLS + 'table a: i16[4]; table b: i16[3]; table c: i16[3]',
            dumps='abc',
        )
        self.assertEqual(
            [self.table('a', 4), self.table('b', 3), self.table('c', 3)],
            [[[2, 0, 1, -1]], [[1, 0, 2]], [[1, 0, 2]]],
        )

    def test_rays_meet_walls_in_order(self):
        self.draw(
            'bsp_order(o, w, 0, 0); cast_rays(h, 0, 0, 0, walls: w, order: o, spread: 256)',
            1,
            1,
            self.WALLS + 'table o: i16[3]; table h: i16[12]',
            dumps='h',
        )
        self.assertEqual(
            [(hit[0], hit[2]) for hit in self.table('h', 4)], [(512, 5), (256, 7), (512, 5)]
        )

    def test_rays_in_a_square_room(self):
        room = bitmap('m', grid(6, 6, lambda x, y: 1 if x in (0, 5) else 2 if y in (0, 5) else 0))
        self.draw(
            'cast_rays(h, 600, 700, 40, map: m, spread: 256)',
            1,
            1,
            room + 'table h: i16[64]',
            dumps='h',
        )
        sine, cosine = math.sin(math.radians(40)), math.cos(math.radians(40))
        for column, (distance, u, texture, side) in enumerate(self.table('h', 4)):
            aside = (column + 0.5) / 8 - 1
            across, down = cosine - sine * aside, sine + cosine * aside
            far = [(1280 - 600) / across, ((1280 if down > 0 else 256) - 700) / down]
            self.assertEqual([texture, side], [far.index(min(far))] * 2)
            self.assertAlmostEqual(distance, min(far), delta=1.5)
            self.assertAlmostEqual(
                u, (600 + across * far[1] if side else 700 + down * far[0]) % 256, delta=1.5
            )

    def test_textured_spans(self):
        self.assert_drawn(
            'textured_spans(d, h, t)',
            '1..5 12.5 34.7 3..7',
            TileMaps.TILES
            + 'table h: i16 = [256, 0, 0, 0,  512, 200, 0, 0,  -1, 0, 0, 0,  128, 0, 1, 0]',
        )

    def test_voxel_columns(self):
        # Flat ground lies 6, 3 and 2 rows below the horizon; the peak at step 3 rises 1 above it.
        land = bitmap('h', [[0, 0, 0, 9, 0]]) + bitmap('c', [[1, 2, 3, 4, 5]])
        self.assert_drawn(
            'voxel_columns(d, h, c, 0, 0, 0, altitude: 6, horizon: 2, scale: 1, distance: 4)',
            '. 4 4 4 4 3 3 3 2 2',
            land,
        )
