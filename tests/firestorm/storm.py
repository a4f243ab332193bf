"""What the FireStorm tests share."""
import json
import os
import struct

from support import Case

# FIRESTORM_ROUNDS=20 makes the random tests twenty times as long.
ROUNDS = int(os.environ.get('FIRESTORM_ROUNDS', 1))


def bitmap(name, rows, format='index8', more=''):
    pixels = ', '.join(str(pixel) for row in rows for pixel in row)
    return f'bitmap {name}({len(rows[0])}, {len(rows)}, format: {format}{more}) = [{pixels}]\n'


def art(text):
    """Rows of pixels from a drawing in hexadecimal digits, with dots for 0."""
    return [[int(digit, 16) for digit in row.replace('.', '0')] for row in text.split()]


class StormCase(Case):
    def source(self, text, name='case.blit'):
        self.write(name, 'target firestorm\n' + text)
        return name

    def draw(self, statements, width, height, declarations='', format='index8', dumps=()):
        """Verifies one job, runs it from its .fsb, and returns the rows of the bitmap `d`."""
        name = self.source(
            f'{declarations}\nbitmap d({width}, {height}, format: {format})\n'
            f'graph g() {{ job j {{\n{statements}\n}} }}\n'
        )
        self.blitc('build', name, '-o', 'case.fsb')
        self.blitc(
            'run',
            'case.fsb',
            '--call',
            'g()',
            *(word for buffer in ('d', *dumps) for word in ('--dump', f'{buffer}={buffer}.bin')),
        )
        code = {'index8': 'B', 'rgb565': 'H'}.get(format, 'I')
        data = self.read('d.bin')
        return [
            list(struct.unpack_from(f'<{width}{code}', data, y * len(data) // height))
            for y in range(height)
        ]

    def dump(self, buffers, *words):
        """Runs a file, and returns the bytes of the buffers one after another."""
        dumps = [word for name in buffers for word in ('--dump', f'{name}={name}.bin')]
        self.blitc('run', *words, *dumps)
        return b''.join(self.read(f'{name}.bin') for name in buffers)

    def table(self, name, columns):
        data = self.read(f'{name}.bin')
        return [list(row) for row in struct.iter_unpack(f'<{columns}h', data)]

    def profile(self, name, *words):
        return json.loads(self.blitc('profile', name, '--json', *words).stdout)

    def machine(self, settings, name='machine.yaml'):
        self.write(name, f'version: 1\nextends: firestorm\nfirestorm: {{{settings}}}\n')
        return name
