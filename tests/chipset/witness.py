"""Runs one flat image on the simulator and in FS-UAE, for tests that compare the two."""
import os
import re
import struct
from types import SimpleNamespace

from support import BUILD, Case, uae

ORG = 0x2000
DATA = 0x2400  # where an image's data starts, after its code

# CHIPSET_ROUNDS=N repeats each random test with N seeds.
ROUNDS = int(os.environ.get('CHIPSET_ROUNDS', 1))

WAIT_FRAMES = """
| Waits for line 0 to come d0 + 1 times.
frames: btst #0,5(%a6)
        beq.s frames
1:      btst #0,5(%a6)
        bne.s 1b
        dbra %d0,frames
        rts
"""


def words(*values):
    return struct.pack(f'>{len(values)}H', *(value & 0xffff for value in values))


def pointer(offset, address):
    """The two register writes, as a flat list."""
    return [offset, address >> 16, offset + 2, address & 0xffff]


class Witnessed(Case):
    def image(self, code, data):
        """`code` is GNU assembly, entered with a6 at the chip registers."""
        self.write('code.s', f'ORG = {ORG}\nDATA = {DATA}\nstart: lea 0xdff000,%a6\n'
                             f'{code}\n{WAIT_FRAMES}')
        self.command('m68k-linux-gnu-as', '-m68000', '-o', 'code.o', 'code.s')
        self.command('m68k-linux-gnu-objcopy', '-O', 'binary', 'code.o', 'code.bin')
        return self.read('code.bin').ljust(DATA - ORG, b'\0') + bytes(data)

    def simulate(self, target, image):
        self.write('image.bin', image)
        done = self.command(BUILD / 'tests/chipset/tool_run_image', target, 'image.bin', 'out')
        ppm = self.read('out.ppm')
        header = re.match(rb'P6 (\d+) (\d+) 255\n', ppm)
        return SimpleNamespace(chip=self.read('out.chip'), hazards=done.stdout.splitlines(),
                               picture=(int(header[1]), int(header[2]), ppm[header.end():]))

    def run_both(self, target, image, screenshot=False):
        return self.simulate(target, image), uae.run(image, target=target, screenshot=screenshot)
