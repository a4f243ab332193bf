"""bitblt() beside Leptonica on the host, big-endian under QEMU, and as `make install` leaves it."""
import os

from support import ROOT, Case

SOURCES = ['-I', ROOT / 'runtime/portable', ROOT / 'runtime/portable/bitblt.c',
           ROOT / 'tests/portable/bitblt_cases.target.c']
CASES = int(os.environ.get('BLITC_BITBLT_CASES', 8000))


class Bitblt(Case):
    def test_equals_leptonica_under_sanitizers(self):
        self.command('gcc', '-std=c99', '-Og', '-fsanitize=address,undefined',
                     '-fno-sanitize-recover=all', '-DWITH_LEPTONICA', *SOURCES, '-llept')
        self.command('./a.out', CASES)

    def test_big_endian_with_32_bit_words(self):
        self.command('m68k-linux-gnu-gcc', '-std=c99', '-O1', '-static', *SOURCES)
        self.command('qemu-m68k', './a.out', CASES // 2)

    def test_installed_library_links_through_pkg_config(self):
        environment = {'PATH': os.environ['PATH']}
        self.command('make', '-C', ROOT, 'install-bitblt', f'BUILD={self.folder}/build',
                     f'PREFIX={self.folder}/usr', 'CFLAGS=-O2', env=environment)
        environment['PKG_CONFIG_PATH'] = f'{self.folder}/usr/lib/pkgconfig'
        flags = self.command('pkg-config', '--cflags', '--libs', 'bitblt', env=environment).stdout
        self.command('gcc', SOURCES[-1], *flags.split())
        self.command('./a.out', CASES // 2)
