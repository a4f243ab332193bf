"""Outputs are replaced whole or not at all, and never at the cost of an input."""
import os
import resource
import signal
import subprocess
import time

from support import BLITC, Case

PROGRAM = 'bitmap screen(320, 256, planes: 4)\nblit wipe() { screen = 0 }\n'


class Outputs(Case):
    def setUp(self):
        super().setUp()
        self.write('a.blit', PROGRAM)
        self.write('a.s', 'old source')
        self.write('a.bin', 'old image')

    def assert_untouched(self):
        self.assertEqual(sorted(os.listdir(self.folder)), ['a.bin', 'a.blit', 'a.s'])
        self.assertEqual((self.read('a.s'), self.read('a.bin')), (b'old source', b'old image'))

    def test_an_error_writes_nothing(self):
        self.write('a.blit', PROGRAM + 'blit broken() { screen = nothing }\n')
        self.blitc('build', 'a.blit', '-o', 'a.s', '-o', 'a.bin', status=1)
        self.assert_untouched()

    def test_a_flat_image_that_leaves_chip_ram_gets_a_warning(self):
        for origin in ('0x7f000', '0xc00000'):
            done = self.blitc('build', 'a.blit', '-o', 'a.bin', '--org', origin, '-Werror',
                              status=1)
            self.assertIn('[org-outside-chip]', done.stderr)
        self.assert_untouched()
        self.blitc('build', 'a.blit', '-o', 'a.bin', '--org', '0x7f000', '--target', 'a1200',
                   '-Werror')
        self.write('a.blit', 'bitmap screen(32, 2, planes: 4)\nc2p convert(32, 2, planes: 4)\n')
        self.blitc('build', 'a.blit', '-o', 'a.bin', '--org', '0xc00000', '-Werror')

    def test_standard_output_on_a_target_with_no_assembly_asks_for_a_kind(self):
        words = ('build', 'a.blit', '--target', 'portable', '-o', '-')
        self.assertIn('--emit', self.blitc(*words, status=1).stderr)
        self.assertIn('void wipe(void)', self.blitc(*words, '--emit', 'c').stdout)

    def test_a_full_disk_spares_even_the_output_that_fitted(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
        done = self.blitc('build', 'a.blit', '-o', 'a.s', '-o', 'a.bin', status=1,
                          preexec_fn=limit_files)
        self.assertIn("cannot write 'a.bin'", done.stderr)
        self.assert_untouched()

    def test_a_full_device_is_an_error(self):
        with open('/dev/full', 'w') as full:
            done = subprocess.run([BLITC, 'build', 'a.blit', '-o', '-', '-o', 'a.bin'], stdout=full,
                                  stderr=subprocess.PIPE, cwd=self.folder, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn('No space left', done.stderr)
        self.assert_untouched()

    def test_a_folder_that_cannot_be_written(self):
        for path in ('missing/a.i', 'a.s/a.i'):
            done = self.blitc('build', 'a.blit', '-o', 'a.s', '-o', path, status=1)
            self.assertIn(f"cannot write '{path}'", done.stderr)
            self.assert_untouched()

    def kill_in_mid_write(self, how):
        """A pipe with no reader holds blitc after it has written a.bin's new bytes."""
        os.mkfifo(self.folder / 'pipe.i')
        with subprocess.Popen([BLITC, 'build', 'a.blit', '-o', 'a.bin', '-o', 'pipe.i'],
                              cwd=self.folder) as process:
            while process.poll() is None and not list(self.folder.glob('a.bin.*')):
                time.sleep(0.01)
            process.send_signal(how)
        self.assertEqual(process.returncode, -how)
        os.unlink(self.folder / 'pipe.i')

    def test_a_kill_in_mid_write(self):
        self.kill_in_mid_write(signal.SIGKILL)
        self.assertEqual(self.read('a.bin'), b'old image')

    def test_a_polite_kill_leaves_no_litter(self):
        self.kill_in_mid_write(signal.SIGTERM)
        self.assert_untouched()

    def test_an_input_is_no_output(self):
        self.write('part.i', 'const A = 1\n')
        self.write('b.blit', 'include "part.i"\n' + PROGRAM)
        os.symlink('b.blit', self.folder / 'link.s')
        os.link(self.folder / 'b.blit', self.folder / 'hard.s')
        for words in (['-o', 'part.i'], ['-o', './link.s'], ['-o', 'hard.s'],
                      ['-o', 'b.s', '--map', 'b.blit'], ['-o', 'b.s', '--depfile', 'b.blit']):
            self.assertIn('also an input', self.blitc('build', 'b.blit', *words, status=1).stderr)
        self.assertEqual(self.read('b.blit').decode(), 'include "part.i"\n' + PROGRAM)

    def test_two_outputs_of_one_name(self):
        done = self.blitc('build', 'a.blit', '-o', 'a.s', '--map', './a.s', status=1)
        self.assertIn('two outputs', done.stderr)
        self.assert_untouched()

    def test_a_link_is_followed(self):
        os.symlink('a.s', self.folder / 'link.s')
        self.blitc('build', 'a.blit', '-o', 'link.s')
        self.assertTrue((self.folder / 'link.s').is_symlink())
        self.assertIn(b'wipe:', self.read('a.s'))

    def test_standard_output_holds_the_output_alone(self):
        done = self.blitc('build', 'a.blit', '-o', '-')
        self.blitc('build', 'a.blit', '-o', 'a.s')
        self.assertEqual(done.stdout.encode(), self.read('a.s'))
        self.assertIn('verified', done.stderr)
