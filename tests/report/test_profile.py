"""blitc profile: its figures against arithmetic, and its page in a browser."""
import json
import re

from browser import Browser
from support import Case

PROGRAM = b'''\
bitmap screen(320, 256, planes: 2, layout: interleaved)
bitmap spare(320, 16, planes: 1)
blit wipe() { screen = 0 }
blit bar(rows in 1..=100) { screen[0, 0, 160, rows] = 3 }
copper view {
    display(screen, palette: [$000, $f00, $0f0, $fff])
    wait(100, $40)
    COLOR00 = $00f // caf\xe9 </script><img src=x onerror=alert(1)>
}
copper other { COLOR00 = $123 }
demo {
    start(view)
    every frame {
        wipe()
        bar(50)
    }
}
'''

GRAPH = '''\
target firestorm
bitmap a(320, 240, format: index8)
bitmap b(320, 240, format: index8)
bitmap out(320, 240, format: index8)
graph scene() {
    job slow { a = 1 }
    job quick { b[0, 0, 16, 16] = 2 }
    job last after slow, quick { out = a | b }
}
'''

MINTERMS = '''\
copper all {
    BLTCON1 = 0; BLTAFWM = 1; BLTALWM = 1; BLTADAT = 0; BLTBDAT = 0; BLTCDAT = 0
    for minterm in 0..256 { BLTCON0 = minterm; BLTSIZE = $41; dc($0001, $0000) }
}
'''

OLD_LIST = '''\
        rts
Copper: dc.w $100,$1200,$e0,0,$e2,0
        dc.w $8041,$fffe
        dc.w $180,$f00
        dc.l -2
'''

BLACK, BLUE, WHITE = [0, 0, 0], [0, 0, 255], [255, 255, 255]

C2P = 'target a1200_030\nc2p convert(320, 8, planes: 8)\n'


class Profiled(Case):
    def figures(self, source, *flags):
        self.write('p.blit', source)
        figures = json.loads(self.blitc('profile', 'p.blit', '--json', *flags).stdout)
        rows = figures.get('routines', []) + figures.get('lists', [])
        return figures, {row['name']: row for row in rows}


class Figures(Profiled):
    def test_routines(self):
        _, rows = self.figures(PROGRAM, '--frames', 3)
        self.assertEqual(rows['wipe']['blitter_cycles'], 2 * 20 * 512 + 4)
        self.assertAlmostEqual(rows['wipe']['raster_lines'], 2 * 20 * 512 / (227 - 4), delta=1)
        self.assertEqual(rows['bar']['arguments'], {'rows': 100})
        self.blitc('build', 'p.blit', '-o', 'p.bin', '--map', 'map.json')
        symbols = json.loads(self.read('map.json'))['symbols']
        for name in 'wipe', 'bar', 'view':
            self.assertEqual(rows[name]['bytes'], symbols[name]['size'])

    def test_cycles_are_those_of_a_test_block(self):
        _, rows = self.figures(PROGRAM, '--frames', 0, '--call', 'bar(7)')
        self.assertEqual(rows['bar']['arguments'], {'rows': 7})
        cycles = rows['bar']['cpu_cycles']
        self.write('t.blit', PROGRAM + b'test "t" { expect cycles(bar(7)) == %d }\n' % cycles)
        self.blitc('check', 't.blit')

    def test_frame(self):
        figures, rows = self.figures(PROGRAM, '--frames', 3)
        slots = figures['frame']['slots']
        self.assertEqual(sum(slots.values()), 313 * 227)
        self.assertEqual((slots['refresh'], slots['bitplanes']), (4 * 313, 2 * 20 * 256))
        self.assertEqual(slots['blitter'], 20 * 512 + 10 * 100)
        self.assertEqual(slots['copper'], 2 * rows['view']['instructions'] + 1)
        self.assertTrue(100 < figures['frame']['worst_lines'] < 160)
        self.assertIsNone(rows['other']['raster_lines'])
        self.assertTrue(20480 + 640 < figures['chip_ram']['used'] < 23000)

    def test_the_slowest_frame_is_shown_unless_one_is_asked_for(self):
        source = PROGRAM.replace(b'bar(50)', b'bar(frame == 20 ? 100 : 1)')
        self.assertEqual(self.figures(source)[0]['frame']['slots']['blitter'], 20 * 512 + 10 * 200)
        last = self.figures(source, '--frames', 30)[0]['frame']
        self.assertEqual(last['slots']['blitter'], 20 * 512 + 10 * 2)

    def test_a_list_that_blits(self):
        figures, rows = self.figures('bitmap b(320, 100, planes: 1)\ncopper wipe { b = 0 }\n')
        self.assertEqual((rows['wipe']['blits'], rows['wipe']['blitter_cycles']), (1, 2 * 2000 + 4))
        self.assertAlmostEqual(rows['wipe']['raster_lines'], 4004 / (227 - 4), delta=1)
        self.assertIsNone(figures['frame']['worst_lines'])

    def test_programs_with_no_frames(self):
        for source in '', 'copper part(end: false) { COLOR00 = 1 }\n':
            self.assertIsNone(self.figures(source, '-o', 'p.html')[0]['frame'])

    def test_text_shows_the_same(self):
        figures, rows = self.figures(PROGRAM, '--frames', 3)
        text = self.blitc('profile', 'p.blit', '--frames', 3).stdout
        wipe = re.search(r'^wipe +(.*)', text, re.M)[1].split()
        keys = ['bytes', 'cpu_cycles', 'blits', 'blitter_cycles', 'raster_lines']
        self.assertEqual([float(cell) for cell in wipe], [rows['wipe'][key] for key in keys])
        self.assertIn(f"chip RAM: {figures['chip_ram']['used']} of 524288", text)

    def test_c2p(self):
        figures, rows = self.figures(C2P)
        self.assertFalse(figures['cycles_are_exact'])
        chip_write_slots = 2 * 320 * 8 / 4
        self.assertGreater(rows['convert']['raster_lines'], chip_write_slots / 227)


class Page(Profiled):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, source, *flags):
        figures, _ = self.figures(source, '-o', 'p.html', *flags)
        self.browser.open(self.folder / 'p.html')
        self.addCleanup(lambda: self.assertEqual(self.browser.errors(), []))
        self.assertEqual(self.browser.evaluate("performance.getEntriesByType('resource')"), [])
        return figures

    def point_at(self, line, slot, click=False):
        self.browser.point('#map', 4 * slot + 2, 2 * line + 1, click)
        return self.browser.text('#pointed')

    def color_at(self, line, slot):
        pixel = f"map.getContext('2d').getImageData({4 * slot + 2}, {2 * line + 1}, 1, 1)"
        return self.browser.evaluate(f'[...{pixel}.data].slice(0, 3)')

    def test_the_picture_lies_under_the_slots(self):
        self.show(PROGRAM.replace(b'wipe()\n', b'\n'), '--frames', 3)
        self.assertNotEqual(self.color_at(250, 0x3f), BLUE)
        self.browser.point('#show-bitplanes', 5, 5, click=True)
        self.assertEqual((self.color_at(90, 0x3f), self.color_at(250, 0x3f)), (BLACK, BLUE))
        self.assertEqual(self.color_at(90, 0x4f), WHITE)

    def test_costs(self):
        figures = self.show(PROGRAM, '--frames', 3)
        self.assertIn('20,484', self.browser.text('#costs'))
        self.assertIn(f"{figures['frame']['worst_lines']} of 313", self.browser.text('#gauges'))

    def test_slots(self):
        self.show(PROGRAM, '--frames', 3)
        self.assertIn('line 250, slot $3f: bitplane 1', self.point_at(250, 0x3f))
        text = self.point_at(100, 0x42, click=True)
        for words in 'slot $42: copper', 'COLOR00 = $000f', 'p.blit:8', 'café </script><img':
            self.assertIn(words, text)
        self.browser.press('\ue014')  # the right arrow
        self.assertIn('slot $43: bitplane 2', self.browser.text('#pointed'))

    def test_blits(self):
        self.show(PROGRAM, '--frames', 3)
        text = self.point_at(30, 0x50)
        for words in 'started by the CPU', 'screen = 0', 'D = 0; channels ---D', 'BLTDPT':
            self.assertIn(words, text)
        self.assertEqual(self.browser.count('#blits details'), 2)
        self.browser.point('#blits details:last-child', 300, 10, click=True)
        self.browser.wait_for('#blits table')
        self.assertRegex(self.browser.text('#blits table'), r'BLTDMOD\s+\$0014\s+20')

    def test_a_hand_written_list(self):
        self.write('old.s', OLD_LIST)
        done = self.blitc('profile', 'old.s', '--label', 'Copper', '--json', '-o', 'p.html')
        figures = json.loads(done.stdout)
        self.assertEqual(figures['frame']['slots']['bitplanes'], 20 * 256)
        self.assertEqual(figures['lists'][0]['bytes'], 24)
        self.assertAlmostEqual(figures['lists'][0]['raster_lines'], 0x80, delta=1)
        self.browser.open(self.folder / 'p.html')
        self.assertRegex(self.point_at(0x80, 0x42), r'(?s)copper.*COLOR00 = \$0f00.*old.s:4')
        self.assertEqual(self.browser.errors(), [])

    def test_each_minterm_is_decoded(self):
        self.show(MINTERMS)
        texts = self.browser.evaluate('trace.blits.map(blit => blit.registers[0][2])')
        formulas = [re.match('D = (.*?);', text)[1] for text in texts]
        self.assertEqual(formulas[0xca], 'A ? B : C')
        tables = ', '.join(f'[0, 1, 2, 3, 4, 5, 6, 7].reduce((table, row) => {{'
                           f'const A = row >> 2, B = row >> 1 & 1, C = row & 1;'
                           f'return table | (({formula}) & 1) << row; }}, 0)'
                           for formula in formulas)
        self.assertEqual(self.browser.evaluate(f'[{tables}]'), list(range(256)))

    def test_merge_diagram(self):
        self.show(C2P)
        self.assertEqual(self.browser.text('#conversions').count('merge('), 5)
        self.browser.point('.merge b', 2, 5)
        self.assertEqual(self.browser.count('.lit'), 1 + 5 + 1)  # source, merges and result

    def test_timeline(self):
        figures = self.show(GRAPH)
        self.assertIn('slow → last', self.browser.text('#path'))
        count = self.browser.count
        self.assertEqual(count('.bar'), len(figures['timeline']))
        self.assertTrue(0 < count('.critical') < count('.bar'))
        self.browser.point('.critical', 1, 5)
        self.assertIn('on the critical path', self.browser.text('#operation'))
