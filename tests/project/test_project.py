"""The checkout as a whole: its layers, its examples, and `make install`."""
import os
import re
import shutil

from support import BUILD, EXAMPLES, ROOT, Case

LAYERS = ['base', 'asm', 'runtime', 'codegen', 'cli']


def includes(folder):
    for path in (ROOT / folder).rglob('*'):
        if path.suffix in ('.c', '.h', '.y', '.l', '.def'):
            for name in re.findall(r'#include "(\w+/[^"]*)"', path.read_text()):
                yield str(path.relative_to(ROOT)), name


class Project(Case):
    def test_includes_point_downward(self):
        for level, layer in enumerate(LAYERS):
            for path, name in includes(layer):
                self.assertIn(name.partition('/')[0], LAYERS[:level + 1], f'{path}: {name}')

    def test_the_model_knows_no_back_end_and_no_simulator(self):
        seen = list(includes('codegen/verify/model'))
        self.assertGreater(len(seen), 20)
        for path, name in seen:
            self.assertRegex(name, r'^(base|codegen/ir|codegen/verify/model)/', path)

    def test_examples_verify_and_give_the_same_bytes_on_every_run(self):
        for example in sorted(EXAMPLES.glob('*.blit')):
            with self.subTest(example.name):
                summary = self.blitc('check', example, '-Werror').stdout
                target = re.search(r': verified on the simulated (\w+)', summary)[1]
                name = 'a.c' if target in ('portable', 'firestorm') else 'a.s'
                self.blitc('build', example, '--no-verify', '-o', name)
                first = self.read(name)
                self.blitc('build', example, '--no-verify', '-o', name,
                           env={**os.environ, 'MALLOC_PERTURB_': '85'})
                self.assertEqual(first, self.read(name))

    def test_the_installed_program_needs_no_checkout(self):
        """The copy gets the objects already built, since only the install is in question."""
        clone = self.folder / 'clone'
        shutil.copytree(ROOT, clone, ignore=shutil.ignore_patterns('.git', 'build'))
        (clone / 'build').mkdir()
        shutil.copy(BUILD / 'blitc', clone / 'build')
        clean = {name: value for name, value in os.environ.items() if not name.startswith('MAKE')}
        self.command('make', '-C', clone, '--old-file=build/blitc', 'install', 'BUILD=build',
                     f'PREFIX={self.folder}/my tools', env=clean)
        shutil.copy(clone / 'examples/sky.blit', self.folder)
        shutil.rmtree(clone)
        trace = self.folder / 'trace'
        self.command('strace', '-f', '-o', trace, '-e', 'trace=%file', 'my tools/bin/blitc',
                     'build', 'sky.blit', '-o', 'sky.exe',
                     env={**os.environ, 'ASAN_OPTIONS': 'detect_leaks=0'})
        self.assertEqual(self.read('sky.exe')[:4], b'\0\0\3\xf3')
        self.assertIn('sky.blit', trace.read_text())
        self.assertNotRegex(trace.read_text(), re.escape(str(ROOT)) + '|spec/|runtime/')
