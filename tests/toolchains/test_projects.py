"""The guide's example projects build with make, and run in FS-UAE."""
import os
import re
import shutil

from gnu import GNU, Toolchain
from support import BLITC, EXAMPLES, ROOT, uae

BACKGROUND, HIGHLIGHT = bytes.fromhex('002244'), bytes.fromhex('ffdd88')
LOAD_ADDRESS = 0x180000
# Stands in for elf2hunk, which Debian lacks: it claims chip RAM, and runs a flat image there.
LOADER = f'''
AllocAbs = -204
        move.l  4.w,a6
        move.l  #$40000,d0
        lea     {LOAD_ADDRESS},a1
        jsr     AllocAbs(a6)
        move.l  d0,a1
        lea     image(pc),a0
        move.l  #last-image,d1
copy    move.b  (a0)+,(a1)+
        subq.l  #1,d1
        bne.s   copy
        move.l  d0,-(sp)
        rts
image   incbin  image.bin
last
'''


def pixel(screen, x, y):
    return screen.window()[2][3 * (320 * y + x):][:3]


class Projects(Toolchain):
    def start(self, project):
        shutil.copytree(EXAMPLES / 'projects' / project, self.folder, dirs_exist_ok=True)

    def make(self, *words, status=0):
        clean = {name: value for name, value in os.environ.items() if not name.startswith('MAKE')}
        done = self.command('make', f'BLITC={BLITC}', f'GCC={GNU}gcc', *words, env=clean,
                            status=status)
        self.assertNotIn('warning', done.stderr)

    def age_all_but(self, name):
        for path in self.folder.iterdir():
            os.utime(path, (1e9, 1e9 + (path.name == name)))

    def test_assembly(self):
        self.start('assembly')
        self.make()
        self.make('--question')

        def shows_the_ball(screen):
            return pixel(screen, 0, 0) == BACKGROUND and HIGHLIGHT in screen.window()[2]

        self.assertTrue(shows_the_ball(uae.run(adf=self.read('game.adf'),
                                               until=shows_the_ball).screen))
        self.age_all_but('logic.s')
        self.make('--question', status=1)

    def test_c_with_the_assembly_routines(self):
        self.try_c('ROUTINES=assembly')

    def test_c_with_the_c_routines(self):
        self.try_c('ROUTINES=c')

    def try_c(self, choice):
        self.start('c')
        self.make('game.elf', choice)
        self.make('game.elf', choice, '--question')
        self.assertIn('.MEMF_CHIP', self.command(GNU + 'objdump', '-h', 'game.elf').stdout)
        self.write('image.ld', f'SECTIONS {{ all {LOAD_ADDRESS} : {{ *(.text) *(*) }} '
                               '/DISCARD/ : { *(.note* .comment) } }')
        self.command(GNU + 'ld', '-T', 'image.ld', '--oformat', 'binary', '-o', 'image.bin',
                     'system.o', 'main.o', 'graphics.o')
        self.blitc('asm', self.write('loader.s', LOADER), '-o', 'loader.exe')

        def has_arrived(screen):
            return (pixel(screen, 160, 200), pixel(screen, 0, 255)) == (HIGHLIGHT, b'\0\x44\xff')

        run = uae.run(exe=self.read('loader.exe'), target='a1200', until=has_arrived)
        self.assertTrue(has_arrived(run.screen))

    def test_the_guides_rules_rebuild_when_a_picture_changes(self):
        rules = dict(re.findall(r'(?ms)^```(make|ninja)\n(.*?)^```',
                                (ROOT / 'docs/guide.md').read_text()))
        self.write('Makefile', rules['make'])
        self.write('build.ninja', rules['ninja'])
        self.write('game.blit', 'bitmap ball("my ball.png", planes: 4)')
        shutil.copy(EXAMPLES / 'ball.png', self.folder / 'my ball.png')
        environment = {name: value for name, value in os.environ.items() if name[:4] != 'MAKE'}
        environment['PATH'] = f'{BLITC.parent}:{os.environ["PATH"]}'
        for tool in ('make', 'ninja'):
            def builds():
                return 'game.blit:' in self.command(tool, 'game.o', env=environment).stdout

            with self.subTest(tool):
                self.assertEqual([builds(), builds()], [True, False])
                os.utime(self.folder / 'game.o', (1e9, 1e9))
                os.utime(self.folder / 'game.blit', (1e9, 1e9))
                self.assertTrue(builds())
                self.assertFalse(builds())
