"""Scheduling, counters, the cache, cached jobs and layers."""
import json
import random

from storm import ROUNDS, StormCase, bitmap
from support import EXAMPLES, ROOT, read_png

UNITS = ['pixel', 'line', 'memory', 'composite', 'ray']


def units(counts):
    return 'units: {' + ', '.join(f'{name}: {count}' for name, count in zip(UNITS, counts)) + '}'


class PublishedGraphs(StormCase):
    def test_500_sprites_from_the_fsb_alone(self):
        self.blitc('build', EXAMPLES / 'jobs.blit', '-o', 'jobs.fsb')
        self.blitc('check', 'jobs.fsb')
        self.blitc('run', 'jobs.fsb', '--dump', 'out=out.bin', '-o', 'out.png')
        expected = bytearray([17] * 320 + [1] * 320 * 239)
        for i in range(500):
            for x, y in ((x, y) for y in range(16) for x in range(16) if x != y):
                row = i * 53 % 224 + y
                expected[320 * row + i * 37 % 304 + x] = x ^ y | 16 * (row == 0)
        self.assertEqual(self.read('out.bin'), expected)
        self.assertEqual(read_png(self.folder / 'out.png')[:2], (320, 240))
        profile = self.profile('jobs.fsb')
        sprites = profile['jobs']['sprites']
        self.assertEqual(sprites['complete'] - sprites['start'], 17016)
        self.assertEqual(
            [step['count'] for step in profile['timeline'] if step['job'] == 'sprites'], [500]
        )
        self.assertEqual(profile['critical_path'], ['background', 'sprites', 'final'])

    def test_without_its_dependency_it_is_a_race(self):
        self.write(
            'race.blit', (EXAMPLES / 'jobs.blit').read_text().replace(' after background', '')
        )
        self.assertIn(
            'job sprites after background',
            self.blitc('build', 'race.blit', '-o', 'race.fsb', status=1).stderr,
        )
        self.assertFalse((self.folder / 'race.fsb').exists())

    def test_four_jobs(self):
        jobs = self.profile(
            self.source(
                '''
            bitmap a(64, 64, format: index8); bitmap b(64, 64, format: index8)
            bitmap out(64, 64, format: index8)
            bitmap map(8, 8, format: index8); bitmap tiles(16, 8, format: index4, cell: (8, 8))
            graph g() {
                job j1 { draw_map(a, map, tiles) }
                job j2 after j1 { for i in 0..9 { sprite(a, tiles, i, i) } }
                job j3 { draw_string(b, tiles, 0, 0, " ! !") }
                job j4 after j2, j3 { composite(out, a); composite(out, b, masked: true) }
            }'''
            )
        )['jobs']
        self.assertEqual(
            [jobs[name]['start'] for name in ('j1', 'j3', 'j2', 'j4')],
            [0, 0, jobs['j1']['complete'], max(jobs['j2']['complete'], jobs['j3']['complete'])],
        )

    def test_seven_jobs(self):
        profile = self.profile(EXAMPLES / 'doom.blit')
        jobs = profile['jobs']
        self.assertEqual(
            [jobs[name]['start'] for name in ('bsp', 'sprites', 'warm', 'particles')], [0] * 4
        )
        self.assertEqual(
            [jobs[name]['start'] for name in ('rays', 'spans', 'final')],
            [
                jobs['bsp']['complete'],
                jobs['rays']['complete'],
                max(jobs['sprites']['complete'], jobs['spans']['complete']),
            ],
        )
        self.assertEqual(
            ([name for name in jobs if jobs[name]['interrupt']], profile['interrupts']),
            (['final'], 1),
        )
        self.assertEqual(profile['cycles'], jobs['final']['complete'])
        self.assertEqual(
            {step['job']: step['unit'].split()[0] for step in profile['timeline']},
            dict(
                bsp='ray',
                rays='ray',
                sprites='pixel',
                warm='memory',
                particles='line',
                spans='pixel',
                final='composite',
            ),
        )

    def test_examples_match_their_pictures(self):
        for name in 'tempest', 'mode7', 'doom', 'split_screen':
            self.blitc('run', EXAMPLES / f'{name}.blit', '--no-verify', '-o', 'out.png')
            self.assertTrue(
                read_png(self.folder / 'out.png')
                == read_png(ROOT / 'docs/pictures' / f'{name}.png'),
                name,
            )


class Scheduling(StormCase):
    # Each fill takes 16 + 2 + 1600 / 16 = 118 cycles.
    THREE = (
        ''.join(f'bitmap {name}(40, 40, format: index8)\n' for name in 'abc')
        + 'graph g() { job ja { a = 1 }; job jb { b = 1 }; job jc { c = 1 }; %s }'
    )

    def test_contention(self):
        name = self.source(self.THREE % '')
        profile = self.profile(name)
        self.assertEqual(
            [(job['start'], job['stall'], job['execute']) for job in profile['jobs'].values()],
            [(0, 0, 118), (0, 0, 118), (118, 118, 118)],
        )
        self.assertEqual(
            [
                (unit['active'], unit['stall'], unit['jobs'], unit['watch'])
                for unit in profile['units'][:3]
            ],
            [(118, 118, 2, True), (0, 118, 1, True), (0, 0, 0, False)],
        )
        self.assertEqual(
            profile['one_more_unit'], dict(pixel=118, line=0, memory=0, composite=0, ray=0)
        )
        self.assertEqual((profile['peak_queue_depth'], profile['dependency_stall']), (1, 0))
        self.assertEqual(
            self.profile(name, '--target', self.machine('units: {pixel: 3}'))['cycles'], 118
        )
        self.assertEqual(
            self.profile(name, '--target', self.machine('arbitration: last_job'))['jobs']['ja'][
                'start'
            ],
            118,
        )

    def test_a_fence_waits_for_all_before_it_and_holds_up_none_after_it(self):
        profile = self.profile(
            self.source(
                'bitmap e(9, 9, format: index8)\n'
                + self.THREE
                % 'job all(fence: true) { a |= b ^ c }; job free { line(e, 0, 0, 5, 5) }'
            )
        )
        self.assertEqual([profile['jobs'][name]['start'] for name in ('all', 'free')], [236, 0])
        self.assertEqual(profile['dependency_stall'], 236)

    def test_counters_by_frame_or_cumulative(self):
        name = self.source(self.THREE % '')
        self.assertEqual(self.profile(name, '--frames', 3)['cycles'], 236)
        total = self.profile(name, '--frames', 10, '--target', self.machine('counters: cumulative'))
        self.assertEqual(
            (
                total['cycles'],
                total['frame_cycles'],
                [frame['cycles'] for frame in total['history']],
            ),
            (2360, 63333330, [236] * 10),
        )

    def test_a_long_graph_takes_whole_frames(self):
        profile = self.profile(
            self.source(self.THREE % ''),
            '--target',
            self.machine('clock_mhz: 1, frames_per_second: 1000, header_cycles: 500'),
        )
        self.assertEqual((profile['cycles'], profile['frame_cycles']), (1204, 2000))

    def random_graph(self, rng):
        """Jobs draw at random; each waits for the earlier ones that use what it uses."""
        statements = [
            '{0}[{x}, {y}, 20, 9] = {x}',
            'line({0}, {x}, 0, 9, {y}, 3)',
            '{0} ^= {1}',
            'sprite({0}, {1}, {x}, {y})',
            'composite({0}, {1}, blend: add)',
            'particle({0}, {x}, {y}, 99, falloff: 99)',
            'voxel_columns({0}, {1}, {1}, 0, 0, {x}, distance: 9)',
        ]
        jobs, uses, after = [], [], []
        for index in range(rng.randint(3, 14)):
            written, read = rng.sample(range(8), 2)
            body = '; '.join(
                rng.choice(statements).format(
                    f'b{written}', f'b{read}', x=rng.randrange(30), y=rng.randrange(20)
                )
                for _ in range(rng.randint(1, 4))
            )
            after.append(
                [f'j{i}' for i, (w, r) in enumerate(uses) if written in (w, r) or read == w]
            )
            uses.append((written, read))
            jobs.append(
                f'job j{index} {"after " * bool(after[-1])}{", ".join(after[-1])} {{ {body} }}'
            )
        rng.shuffle(jobs)
        return (
            ''.join(
                f'bitmap b{i}(32, 24, format: index8, '
                f'memory: {rng.choice(["bsram", "sram", "ddr3"])})\n'
                for i in range(8)
            )
            + 'graph g() {\n'
            + '\n'.join(jobs)
            + '\n}',
            after,
        )

    def assert_sound_schedule(self, profile, after):
        jobs = profile['jobs']
        for unit in profile['units']:
            steps = sorted(
                (step['start'], step['end'])
                for step in profile['timeline']
                if step['unit'] == unit['name']
            )
            self.assertEqual(unit['active'] + unit['stall'] + unit['idle'], profile['frame_cycles'])
            self.assertEqual(
                unit['active'] + unit['stall'], sum(end - start for start, end in steps)
            )
            self.assertTrue(all(a[1] <= b[0] for a, b in zip(steps, steps[1:])))
        for index, earlier in enumerate(after):
            job = jobs[f'j{index}']
            ready = max((jobs[name]['complete'] for name in earlier), default=0)
            self.assertGreaterEqual(job['start'], ready)
            self.assertEqual(ready + job['stall'] + job['execute'], job['complete'])
        self.assertEqual(
            sum(step['end'] - step['start'] for step in profile['timeline'] if step['critical']),
            profile['cycles'],
        )

    def test_random_graphs(self):
        for seed in range(12 * ROUNDS):
            rng = random.Random(seed)
            text, after = self.random_graph(rng)
            self.blitc('build', self.source(text), '-o', 'case.fsb')
            self.blitc('check', 'case.fsb')
            results = set()
            for arbitration in 'longest_wait', 'last_job', 'random':
                target = '--target', self.machine(
                    f'{units(rng.randint(1, 3) for _ in UNITS)}, arbitration: {arbitration}'
                )
                self.assert_sound_schedule(self.profile('case.fsb', *target), after)
                self.blitc(
                    'run',
                    'case.fsb',
                    *target,
                    '--frames',
                    2,
                    *(word for i in range(8) for word in ('--dump', f'b{i}=b{i}.bin')),
                )
                results.add(b''.join(self.read(f'b{i}.bin') for i in range(8)))
            self.assertEqual(len(results), 1, seed)

    def test_the_race_check_agrees_with_sets_of_pixels(self):
        outcomes = set()
        for seed in range(16 * ROUNDS):
            rng = random.Random(seed)
            cells = rng.sample([(x, y) for x in range(0, 120, 6) for y in range(0, 120, 6)], 160)
            boxes = [
                (x, y, rng.randint(1, 6) + (rng.random() < 0.03), rng.randint(1, 6))
                for x, y in cells
            ]
            halves = boxes[:80], boxes[80:]
            pixels = [
                {(x + i, y + j) for x, y, w, h in half for i in range(w) for j in range(h)}
                for half in halves
            ]
            text = ''.join(
                f'job j{n} {{ {"; ".join(f"d{list(box)} = {n}" for box in half)} }}\n'
                for n, half in enumerate(halves)
            )
            races = bool(pixels[0] & pixels[1])
            self.blitc(
                'check',
                self.source(f'bitmap d(128, 128, format: index8)\ngraph g() {{\n{text}}}'),
                status=int(races),
            )
            outcomes.add(races)
        self.assertEqual(outcomes, {False, True})

    def test_the_race_check_follows_dependencies_among_many_jobs(self):
        outcomes = set()
        for seed in range(10 * ROUNDS):
            rng = random.Random(seed)
            places = [rng.randrange(40) for _ in range(150)]
            ancestors, lines, races = [], [], False
            for job, place in enumerate(places):
                rivals = [other for other in range(job) if places[other] == place]
                after = {other for other in rivals[-1:] if rng.random() < 0.99}
                after.update(rng.sample(range(job), min(job, rng.random() < 0.1)))
                ancestors.append(after.union(*(ancestors[other] for other in after)))
                races |= not ancestors[job].issuperset(rivals)
                waits = ' after ' * bool(after) + ', '.join(f'j{other}' for other in after)
                lines.append(f'job j{job}{waits} {{ d[{place}, 0, 1, 1] = {job} }}')
            text = 'bitmap d(40, 1, format: index8)\ngraph g() {\n' + '\n'.join(lines) + '\n}'
            self.blitc('check', self.source(text), status=int(races))
            outcomes.add(races)
        self.assertEqual(outcomes, {False, True})


class Lists(StormCase):
    def counts(self, body, call):
        name = self.source(
            f'''
            bitmap d(16, 4, format: index8)
            graph g(n in 0..9) {{ job j {{ {body} }} }}'''
        )
        self.blitc('build', name, '-o', 'case.fsb')
        self.blitc('check', 'case.fsb')
        return [step['count'] for step in self.profile('case.fsb', '--call', call)['timeline']]

    def test_the_rounds_of_a_run_time_loop_form_one_list(self):
        body = 'for i in 2..n { particle(d, i, 0, i); particle(d, 2 * i, 1, 9) }'
        self.assertEqual([self.counts(body, f'g({n})') for n in (0, 2, 3, 7)], [[], [], [2], [10]])
        self.blitc('run', 'case.fsb', '--call', 'g(5)', '--call', 'g(3)', '--dump', 'd=d.bin')
        self.assertEqual(
            self.read('d.bin')[:32].hex(), '0000040304' + '00' * 15 + '1200090009' + '00' * 7
        )

    def test_an_inner_loop_is_a_list_in_each_outer_round(self):
        body = 'for y in loop(0..3) { for x in y..n { d[x, y, 1, 1] = 1 } }'
        self.assertEqual(self.counts(body, 'g(4)'), [4, 3, 2])

    def test_rounds_that_differ_in_their_header_stay_apart(self):
        for body in (
            'd[i, 0, 1, 1] = 1; line(d, i, 1, 0, 3)',
            'line(d[i, 0, 2, 2], 0, 0, 9, 9)',
            'if i != 1 { d[i, 0, 1, 1] = 1 }',
        ):
            self.assertEqual(set(self.counts(f'for i in 0..n {{ {body} }}', 'g(4)')), {1})

    def test_a_list_ends_where_its_count_is_full(self):
        self.assertEqual(self.counts('for i in 0..65540 { d[0, 0, 1, 1] = 1 }', 'g(0)'), [65535, 5])


class Memory(StormCase):
    def misses(self, statements, settings='', memory='ddr3'):
        profile = self.profile(
            self.source(
                f'bitmap d(64, 64, format: index8)\n'
                f'bitmap s(128, 64, format: index8, memory: {memory})\n'
                f'graph g() {{ job j {{ {statements} }} }}'
            ),
            '--target',
            self.machine(settings),
        )
        return (
            profile['cache_misses'],
            profile['timeline'][-1]['end'] - profile['timeline'][-1]['start'],
        )

    def test_the_texture_cache(self):
        sprite = 'sprite(d, s[0, 0, 16, 16], 0, 0)'
        self.assertEqual(self.misses(sprite, memory='bsram'), (0, 50))
        self.assertEqual(self.misses(sprite), (16, 50 + 16 * (40 + 16)))
        self.assertEqual(self.misses('prefetch(s); ' + sprite), (64, 50))
        self.assertEqual(self.misses('prefetch(s[0, 0, 16, 12]); ' + sprite), (16, 50 + 4 * 56))
        # Rows 0 and 16 of the source fall in one set of a 2 KB cache.
        clash = 'for i in 0..8 { sprite(d, s[0, 16 * (i & 1), 8, 1], 0, 0) }'
        self.assertEqual(self.misses(clash, 'cache: {size_kb: 2, ways: 1}')[0], 8)
        self.assertEqual(self.misses(clash, 'cache: {size_kb: 2, ways: 2}')[0], 2)

    def test_placement(self):
        self.blitc(
            'build',
            self.source(
                'bitmap big(2000, 1000, format: rgba8888)\n'
                'bitmap middle(1000, 1000, format: index8)\n'
                'bitmap small(99, 99, format: index8)\ntable t(memory: ddr3): u8[4]'
            ),
            '-o',
            'a.fsb',
            '--map',
            'map.json',
        )
        symbols = json.loads(self.read('map.json'))['symbols']
        self.assertEqual(
            {name: symbols[name]['address'] >> 28 for name in symbols},
            dict(big=4, middle=2, small=1, t=4),
        )


class Frames(StormCase):
    HUD = '''
        const hud_copies = %d
        bitmap hud(32, 8, format: index8, buffers: hud_copies)
        bitmap icon(4, 4, format: index8)
        graph g(score in 0..30) {
            job draw(cached: true) { hud = 0; hud[0, 0, score, 2] ^= 5; hud[0, 4] = icon }
            if hud_copies > 1 { flip(hud) }
        }
        blit recolor() { icon = 3 }
        blit scribble() { hud[9, 0, 1, 1] = 1 }'''

    def is_drawn(self, copies, *calls):
        name = self.source(self.HUD % copies)
        self.blitc('check', name)
        return [
            frame['cycles'] > 0
            for frame in self.profile(name, *(word for call in calls for word in ('--call', call)))[
                'history'
            ]
        ]

    def test_a_cached_job_runs_only_when_something_changed(self):
        self.assertEqual(
            self.is_drawn(
                1, 'g(0)', 'g(0)', 'g(4)', 'g(4)', 'recolor()', 'g(4)', 'scribble()', 'g(4)'
            ),
            [True, False, True, False, True, True, True, True],
        )
        self.assertEqual(
            self.is_drawn(3, *['g(7)'] * 5, 'g(8)'), [True, True, True, False, False, True]
        )

    def test_triple_buffer(self):
        name = self.source(
            'palette p([#000000, #010101, #020202, #030303, #040404])\n'
            'bitmap d(2, 1, format: index8, buffers: 3)\n'
            'graph g(frame in 1..9) { job j { d = frame }; flip(d) }'
        )
        self.blitc('run', name, '--frames', 4, '-o', 'out.png')
        self.assertEqual(read_png(self.folder / 'out.png'), (2, 1, bytes([4] * 6)))

    def test_frames_go_on_from_the_graph_that_was_called(self):
        name = self.source(
            '''
            bitmap d(2, 1, format: index8)
            graph first() { job j { d = 99 } }
            graph second(x in 0..50, frame in 0..5) { job j { d = x; d[1, 0, 1, 1] = frame } }'''
        )
        self.blitc('run', name, '--call', 'second(42, 3)', '--frames', 3, '--dump', 'd=d.bin')
        self.assertEqual(self.read('d.bin')[:2], bytes([42, 1]))

    def test_a_graph_that_draws_nothing_shows_black(self):
        name = self.source('table t: u8[2]\ngraph g() { t[0] = 7; job j { t[1] = t[0] + 1 } }')
        self.blitc('run', name, '-o', 'out.png', '--dump', 't=t.bin')
        self.assertEqual(self.read('t.bin'), bytes([7, 8]))
        self.assertEqual(read_png(self.folder / 'out.png'), (320, 256, bytes(320 * 256 * 3)))

    def test_the_history_keeps_the_last_256_frames(self):
        name = self.source(
            '''
            bitmap d(16, 300, format: index8)
            graph g(frame in 0..300) { job j { d[0, 0, 16, frame] = 1 } }'''
        )
        history = self.profile(name, '--frames', 300)['history']
        self.assertEqual(
            [frame['units'][0]['active'] for frame in history],
            [18 + rows for rows in range(44, 300)],
        )

    def test_layers_mix_in_priority_order(self):
        name = self.source(
            'palette p([#102030, #ff0000, #0000ff])\n'
            + bitmap('low', [[0, 1, 1, 1]])
            + bitmap('high', [[2, 0]])
            + bitmap('glow', [[0x07E0]], 'rgb565')
            + 'graph g(x in 0..4) { layer(glow, x: 3, priority: 9, blend: add); '
            'layer(high, x: x, priority: 2); layer(low) }'
        )
        self.blitc('run', name, '--call', 'g(1)', '-o', 'out.png')
        self.assertEqual(
            read_png(self.folder / 'out.png'), (4, 1, bytes.fromhex('102030 0000ff ff0000 ffff00'))
        )
