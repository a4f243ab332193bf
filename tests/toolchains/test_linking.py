"""A .blit file and the user's own assembly in one program, each calling the other."""
import json

from gnu import ORIGIN, Toolchain, outputs
from support import EXAMPLES, read_png, uae

MAIN = '''
    section start,code
    xdef    theirs,twice
    xref    game_init,play
    lea     $dff000,a6
    move.w  #$8240,$96(a6)
    jsr     game_init
    moveq   #START,d0
    bsr     play
.wait:
    btst    #6,2(a6)
    bne.s   .wait
    rts
twice:
    add.w   d0,d0
    moveq   #-1,d1
    rts
    section pictures,bss_c
theirs:
    ds.b    theirs_STRIDE*theirs_HEIGHT
'''

GAME = '''
extern bitmap theirs(64, 4, planes: 1)
extern blit twice(n in 0..100)
table seen: i16[1]
blit play(x in 0..16) {
    seen[0] = twice(x) + x
    theirs[x, 1, 8, 1] = 1
}
'''


DEMO = '''
extern blit steer(step in 0..=32767)
bitmap screen(320, 256, planes: 1)
palette ink([$000, $fff])
blit dot(x in 0..300) { screen[x, 100, 20, 20] = 1 }
copper view { display(screen, palette: ink); wait(200); slot ground: COLOR00 = 0 }
demo { start(view); every frame { steer(frame & 3) } }
'''

STEER = '''
steer::
    move.w  #$080,view_ground
    mulu    #screen_WIDTH/4,d0
    bra     dot
'''


class Linking(Toolchain):
    def assert_game_was_played(self, image):
        chip, symbols = uae.run(binary=image).chip, json.loads(self.read('map.json'))['symbols']

        def memory_of(name):
            return chip[symbols[name]['address']:][:symbols[name]['size']]

        self.assertEqual(memory_of('seen'), b'\0\x0f')
        self.assertEqual(memory_of('theirs'), bytes(8) + b'\x07\xf8' + bytes(22))

    def test_the_users_program_calls_a_routine_that_calls_back(self):
        self.write('game.blit', GAME + 'const START = 0')
        self.write('main.s', MAIN)
        common = ['build', 'game.blit', 'main.s', '--org', ORIGIN, '-D', 'START=5']
        self.blitc(*common, *outputs('game.bin', 'game.exe'), '--map', 'map.json')
        self.assert_game_was_played(self.read('game.bin'))
        self.blitc(*common, '-o', 'game.o', '--format', 'elf')
        self.assertTrue(self.flatten('game.o') == self.read('game.bin'))

    def test_objects_link_as_their_sources_do(self):
        self.write('game.blit', GAME)
        self.write('main.s', ' include game.i\n' + MAIN)
        self.blitc('build', 'game.blit', *outputs('game.o', 'game.i'))
        self.blitc('asm', 'main.s', '-D', 'START=5', '-o', 'main.o')
        self.blitc('asm', 'main.o', 'game.o', '-o', 'asm.bin', '--org', ORIGIN)
        self.blitc('build', 'game.blit', 'main.o', '-o', 'game.bin', '--org', ORIGIN,
                   '--map', 'map.json')
        self.assert_game_was_played(self.read('game.bin'))
        self.assert_game_was_played(self.read('asm.bin'))

    def assert_boots_to_the_simulators_picture(self, *sources):
        self.blitc('build', *sources, '-o', 'disk.adf')
        self.blitc('run', *sources, '--frames', '8', '-o', 'picture.png')
        picture = read_png(self.folder / 'picture.png')
        run = uae.run(adf=self.read('disk.adf'), until=lambda screen: screen.window() == picture)
        uae.assert_same_picture(run.screen.window(), picture)
        return picture

    def test_the_disk_of_an_example_boots_on_an_a500(self):
        picture = self.assert_boots_to_the_simulators_picture(EXAMPLES / 'sky.blit')
        self.assertGreater(len(set(picture[2])), 8)

    def test_a_demo_calls_the_users_code_which_calls_back(self):
        _, _, pixels = self.assert_boots_to_the_simulators_picture(self.write('show.blit', DEMO),
                                                                   self.write('steer.s', STEER))
        self.assertEqual(pixels.count(b'\xff\xff\xff'), 4 * 20 * 20)
        self.assertEqual(pixels[-3:], b'\0\x88\0')
