"""What `make install` puts beside the program: man pages, completion and the editor grammar."""
import json
import re

from support import BLITC, ROOT, Case

DOCS = ROOT / 'docs'
SUBCOMMANDS = ['build', 'check', 'run', 'profile', 'asm', 'disasm']
RESERVED_WORDS = '''after bitmap blit c2p clip const copper demo else every expect extern fn for
graph if in include job let like macro old palette slot table target test through'''.split()


class ManPages(Case):
    def render(self, page):
        done = self.command('groff', '-man', '-ww', '-Tascii', '-P-cbou', '-rLL=200n', page)
        self.assertEqual(done.stderr, '')
        return done.stdout

    def test_the_program_page_has_every_option(self):
        page = self.command('sh', DOCS / 'man/blitc.1.sh', BLITC).stdout
        text = ' '.join(self.render(self.write('blitc.1', page)).split())
        for subcommand in SUBCOMMANDS:
            options = re.findall(r'(?m)^  -.*', self.blitc(subcommand, '--help').stdout)
            self.assertIn(' '.join(' '.join(options).split()), text)

    def test_the_example_of_the_language_page_verifies(self):
        example = self.render(DOCS / 'man/blit.5').split('EXAMPLE')[1].split('SEE ALSO')[0]
        self.assertIn('demo', self.blitc('check', self.write('page.blit', example)).stdout)


class Completion(Case):
    def complete(self, *words):
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  '_blitc "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
        return self.command('bash', '-c', script, 'bash', DOCS / 'completion/blitc.bash', BLITC,
                            *words).stdout.split()

    def test_words(self):
        self.assertEqual(self.complete(''), SUBCOMMANDS)
        self.assertEqual(self.complete('asm', '--li'), ['--listing'])
        self.assertEqual(self.complete('build', '--li'), [])
        self.assertEqual(self.complete('build', '--syntax', ''), ['motorola', 'gas'])
        self.assertEqual(self.complete('build', '--syntax', '=', 'g'), ['gas'])
        self.assertEqual(self.complete('run', '--target', 'a6'), ['a600', 'a600_ntsc'])
        self.assertEqual(self.complete('asm', '-Wno-moveq'), ['-Wno-moveq-sign'])
        self.assertEqual(self.complete('build', '-o', ''), [], 'bash then offers files')


class Grammar(Case):
    def scopes(self, line):
        """As TextMate does: the earliest match wins, and of those the first rule."""
        rules = json.loads((DOCS / 'editors/blit.tmLanguage.json').read_text())['patterns']
        patterns = [re.compile(rule.get('match') or f'{rule["begin"]}.*?(?:{rule["end"]})')
                    for rule in rules]
        found, at = {}, 0
        while matches := [(match.start(), index, match) for index, pattern in enumerate(patterns)
                          if (match := pattern.search(line, at))]:
            _, index, match = min(matches)
            for group, scope in rules[index].get('captures', {0: rules[index]}).items():
                found[match[int(group)].strip()] = scope['name'].split('.')[0]
            at = match.end()
        return found

    def test_every_reserved_word_is_coloured(self):
        for word in RESERVED_WORDS:
            self.assertIn(word, self.scopes(word))

    def test_a_line(self):
        self.assertEqual(
            self.scopes('bitmap ball("a//b.png", planes: $f) /* if */ #ff8000 0..8 // for'),
            {'bitmap': 'storage', 'ball': 'variable', '"a//b.png"': 'string', 'planes': 'variable',
             '$f': 'constant', '/* if */': 'comment', '#ff8000': 'constant', '0': 'constant',
             '..': 'keyword', '8': 'constant', '// for': 'comment'})
