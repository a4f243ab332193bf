"""A source as users' editors save it gives the bytes that the clean one gives."""
from support import Case

MAIN = '''include "part.blit"
// a comment
bitmap screen(320, 256,
              planes: 2)
table word: u8 = "café"
blit draw(x in 0..300) {
    screen[x, 1, 9, 9] = LEVEL /* another
    comment */
}
'''
PART = 'const LEVEL = 3\n'
WAYS = {
    'CRLF': lambda text: text.replace('\n', '\r\n').encode(),
    'CR': lambda text: text.replace('\n', '\r').encode(),
    'BOM': lambda text: text.encode('utf-8-sig'),
    'tabs': lambda text: text.replace(' ', '\t').encode(),
    'no-break spaces': lambda text: text.replace(' ', '\xa0').encode(),
    'Latin-1': lambda text: text.replace('comment', 'Köln ©').encode('latin-1'),
    'no last line end': lambda text: text.rstrip().encode(),
    'DOS end mark': lambda text: text.encode() + b'\x1a',
}


class SavedFiles(Case):
    def image(self, save, folder='.', name='main.blit', output='main.bin'):
        self.write(f'{folder}/{name}', save(MAIN))
        self.write(f'{folder}/part.blit', save(PART))
        self.blitc('build', f'{folder}/{name}', '-o', output)
        return self.read(output)

    def test_ways_of_saving(self):
        clean = self.image(str.encode)
        self.assertIn(b'caf\xe9', clean)
        for name, save in WAYS.items():
            self.assertEqual(self.image(save), clean, name)
        self.assertEqual(self.image(str.encode, 'My Démo', 'MAIN.BLIT', 'OUT 1.BIN'), clean)

    def test_utf_16_is_named(self):
        for encoding in ('utf-16', 'utf-16-le', 'utf-16-be'):
            self.write('a.blit', PART.encode(encoding))
            self.assertIn('UTF-16', self.blitc('check', 'a.blit', status=1).stderr)

    def test_a_file_name_stays_text(self):
        self.write('a*/ b\n\trts;".blit', PART + 'table t: u8 = [1]\nblit f() { t[0] = 2 }\n')
        self.blitc('build', 'a*/ b\n\trts;".blit', '-o', 'a.s', '-o', 'a.bin', '-o', 'a.c',
                   '-o', 'a.h')
        self.blitc('asm', 'a.s', '-o', 'again.bin')
        self.assertEqual(self.read('again.bin'), self.read('a.bin'))
        self.command('m68k-linux-gnu-gcc', '-fsyntax-only', '-Wall', '-Werror', 'a.c')
