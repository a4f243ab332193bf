"""What a Makefile and an editor rely on: dependency files, exit statuses, colour, --watch."""
import os
import pty
import subprocess
import time

from support import BLITC, Case, read_png

DOT = 'bitmap dot(16, 1, planes: 1) = [1 for x in 0..16]\n'


class Make(Case):
    def test_make_reads_the_dependency_file(self):
        self.write('dot.blit', DOT)
        inputs = ['my art/dot #1 $x.png', 'lib/shared: part.blit', 'main.blit']
        (self.folder / 'my art').mkdir()
        self.blitc('run', 'dot.blit', '--frames', '0', '--dump', 'dot=' + inputs[0])
        self.write(inputs[1], 'const A = 1\n')
        self.write(inputs[2], f'include "shared: part.blit"\nbitmap dot("{inputs[0]}")\n')
        self.write('Makefile', f'out.s:\n\t"{BLITC}" build main.blit -I lib -o $@ --depfile out.d\n'
                               '-include out.d\n')
        self.command('make')
        for name in inputs:
            os.utime(self.folder / name, (1000, 1000))
        os.utime(self.folder / 'out.s', (2000, 2000))
        self.command('make', '--question')
        for name in inputs:
            os.utime(self.folder / name, (3000, 3000))
            self.command('make', '--question', status=1)
            os.utime(self.folder / name, (1000, 1000))
        self.write('main.blit', DOT)
        os.unlink(self.folder / inputs[1])
        self.command('make')

    def test_ninja_reads_the_dependency_file(self):
        self.write('my lib/part #1.blit', DOT)
        self.write('main.blit', 'include "my lib/part #1.blit"\n')
        self.write('build.ninja', f'rule blitc\n command = "{BLITC}" build $in -o $out'
                                  ' --depfile $out.d\n depfile = $out.d\n deps = gcc\n'
                                  'build out.s: blitc main.blit\n')
        self.command('ninja')
        self.assertIn('no work to do', self.command('ninja').stdout)
        self.assertIn('my lib/part #1.blit', self.command('ninja', '-t', 'deps').stdout)

    def test_a_name_that_make_would_run_is_refused(self):
        self.write('a;b.blit', DOT)
        done = self.blitc('build', 'a;b.blit', '-o', 'a.s', '--depfile', 'a.d', status=1)
        self.assertIn('a make rule cannot name', done.stderr)

    def test_wrong_usage(self):
        self.write('a.blit', DOT)
        for line, message in {
            'biuld a.blit': 'did you mean build?',
            'a.blit': 'no subcommand',
            'build': 'needs a file',
            'build a.blit': 'needs an output',
            'build a.blit -o': 'needs a value',
            'build a.blit -o a.txt': 'names no kind of output',
            'build a.blit -o a.s --emit nothing': '--emit takes one of',
            'build a.blit -o a.s --sintax gas': 'did you mean --syntax?',
            'build a.blit -o a.s --syntax intel': 'motorola|gas',
            'build a.blit -o a.bin --org 3': 'must be even',
            'build a.blit -o a.o --format exe': 'hunk or elf',
            'build a.blit b.blit -o a.s': 'one too many',
            'check a.blit -Wnothing': 'names no warning',
            'check a.blit -D 1=2': 'NAME=VALUE',
            'check a.blit --json': 'does not take --json',
            'run a.blit --frames -1': 'takes a number up to',
            'run a.blit -o a.jpg': '.png or a .gif',
        }.items():
            self.assertIn(message, self.blitc(*line.split(), status=2).stderr, line)

    def test_help_and_version(self):
        self.assertRegex(self.blitc('--version').stdout, r'^blitc \d+\.\d+\.\d+\n$')
        self.assertRegex(self.blitc('--warnings').stdout, r'(?m)^cut-value +warning +A constant')
        for name in ('build', 'check', 'run', 'profile', 'asm', 'disasm'):
            self.assertIn(f'blitc {name} ', self.blitc('--help').stdout)
            self.assertIn('--target', self.blitc(name, '--help').stdout)

    def test_quiet(self):
        self.write('a.blit', DOT)
        done = self.blitc('build', 'a.blit', '-o', 'a.s', '--quiet')
        self.assertEqual(done.stdout + done.stderr, '')

    def on_terminal(self, *words, **environment):
        reader, terminal = pty.openpty()
        inherited = {name: value for name, value in os.environ.items() if name != 'NO_COLOR'}
        subprocess.run([BLITC, *words], cwd=self.folder, stderr=terminal,
                       env={**inherited, **environment})
        shown = os.read(reader, 4096)
        os.close(reader)
        os.close(terminal)
        return shown

    def test_colour_on_a_terminal_only(self):
        self.write('a.blit', 'const a = b\n')
        self.assertIn(b'\033[', self.on_terminal('check', 'a.blit'))
        self.assertNotIn(b'\033[', self.on_terminal('check', 'a.blit', NO_COLOR='1'))
        self.assertNotIn('\033[', self.blitc('check', 'a.blit', status=1).stderr)

    def test_watch_outlives_errors_and_follows_includes(self):
        def await_color(color):
            deadline = time.monotonic() + 300
            path = self.folder / 'a.png'
            while not path.exists() or read_png(path)[2][:3] != color:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.05)
        self.write('a.blit', 'include "color.blit"\ncopper main { COLOR00 = C }\n')
        self.write('color.blit', 'const C = $f00\n')
        with subprocess.Popen([BLITC, 'run', 'a.blit', '-o', 'a.png', '--watch', '--quiet'],
                              cwd=self.folder, stderr=subprocess.PIPE) as process:
            try:
                await_color(b'\xff\0\0')
                self.write('color.blit', 'const C = oops\n')
                self.assertIn(b'error', process.stderr.readline())
                self.write('color.blit', 'const C = $00f\n')
                await_color(b'\0\0\xff')
            finally:
                process.kill()
