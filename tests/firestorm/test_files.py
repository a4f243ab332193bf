"""The .fsb file, a second descriptor layout, and the loader and the C output on RISC-V."""
import json
import random
import re
import struct
import zlib
from pathlib import Path

from storm import ROUNDS, StormCase
from support import EXAMPLES, ROOT

HERE = Path(__file__).parent
LAYOUT = (ROOT / 'spec/firestorm_layout.yaml').read_text()
LOADER = ROOT / 'runtime/firestorm'
GCC = 'riscv64-linux-gnu-gcc'
STRICT = ['-std=c99', '-pedantic', '-O2', '-Wall', '-Wextra', '-Wconversion', '-Werror']
CALLS = [(5, -3), (5, -3), (5, -3), (30, 2)]


def sealed(data):
    return bytes(data[:12]) + struct.pack('<I', zlib.crc32(data[16:])) + bytes(data[16:])


def second_layout():
    """Every number moves: opcodes, flag bits, format codes, and all offsets and record sizes."""

    def moved(line):
        if 'BLT_' in line:
            return re.sub(r': (\d+)', lambda m: f': {31 - int(m[1])}', line)
        if re.search(r'index1:|rgb565:|bgra8888:', line):
            return re.sub(r': (\d+)', lambda m: f': {200 - int(m[1])}', line)
        line = re.sub(r'code: (\d+)', lambda m: f'code: {1000 - int(m[1])}', line)
        line = re.sub(r'_size: ([1-9]\d*)', lambda m: f'_size: {2 * int(m[1])}', line)
        line = re.sub(
            r'\[(\d+), (\d)\]', lambda m: f'[{2 * int(m[1])}, {min(4, 2 * int(m[2]))}]', line
        )
        return re.sub(
            r'\b(destination|source|second|third|palette|table|result): (\d+)',
            lambda m: f'{m[1]}: {2 * int(m[2])}',
            line,
        )

    return '\n'.join(moved(line) for line in LAYOUT.split('\n'))


class Files(StormCase):
    def test_damage_gets_a_clear_error(self):
        self.blitc('build', HERE / 'board.blit', '-o', 'good.fsb')
        good = self.read('good.fsb')
        cases = [
            (b'', 'not a FireStorm'),
            (b'\x89PNG' * 9, 'not a FireStorm'),
            (good[:9], 'cut short'),
            (good[:-1], 'cut short'),
            (good[:4] + b'\2' + good[5:], 'format version'),
            (good[:300] + b'\xff' + good[301:], 'checksum'),
            (sealed(good[:24] + b'\xff\xff' + good[26:]), 'do not fit together'),
        ]
        for data, message in cases:
            self.write('bad.fsb', data)
            for command in 'run', 'check', 'profile', 'disasm':
                self.assertRegex(
                    self.blitc(command, 'bad.fsb', status=1).stderr,
                    f'^bad.fsb: error: the file .*{message}',
                )

    def test_damage_under_a_good_checksum_does_no_harm(self):
        self.blitc('build', HERE / 'board.blit', '-o', 'good.fsb')
        good = self.read('good.fsb')
        names = struct.unpack_from('<I', good, 20 + 8 * 7)[0]
        rng = random.Random(1)
        statuses = set()
        for _ in range(60 * ROUNDS):
            data = bytearray(good)
            data[rng.randrange(20, names)] ^= 1 << rng.randrange(8)
            self.write('bad.fsb', sealed(data))
            statuses.add(self.blitc('check', 'bad.fsb', status=None).returncode)
        self.assertEqual(statuses, {0, 1})

    def test_each_fault_of_a_descriptor_is_named(self):
        name = self.source(
            '''
            bitmap d(8, 8, format: index8)
            bitmap k(8, 8, format: index8) = [1 for i in 0..64]
            graph g() { job a { d = 1 }; job b after a { d ^= k } }'''
        )
        self.blitc('build', name, '-o', 'good.fsb')
        good = self.read('good.fsb')
        relocations, job = (struct.unpack_from('<I', good, 20 + 8 * n)[0] for n in (4, 6))
        fill = job + 12
        end = fill + 36 + 16
        second_job = end + 8
        cases = [
            (fill, b'\xff', 'has an unknown opcode'),
            (fill + 3, b'\x70', 'is cut short'),
            (fill + 7, b'\x80', 'has an unknown flag'),
            (fill + 4, b'\2', 'contradict its formats'),
            (fill + 24, b'\x63', 'has an unknown pixel format'),
            (fill + 26, b'\x09', 'has an impossible shape'),
            (fill + 22, b'\x09', 'lies outside every buffer'),
            (relocations + 4, b'\1', 'is a constant'),
            (end + 2, b'\2', 'is a list of an operation that has no entries'),
            (job, b'\2', 'stands outside a job'),
            (second_job + 16 + 96 + 56, b'\3', 'stands inside a job'),
            (second_job + 8, b'\0', 'is submitted twice'),
            (second_job + 12, b'\1', 'which is not submitted before it'),
        ]
        for offset, byte, message in cases:
            self.write('bad.fsb', sealed(good[:offset] + byte + good[offset + 1 :]))
            self.assertIn(message, self.blitc('run', 'bad.fsb', status=1).stderr)
            self.blitc('disasm', 'bad.fsb')

    def test_a_file_that_asks_for_too_much_memory(self):
        self.blitc('build', self.source('table t(memory: ddr3): u8[4]'), '-o', 'a.fsb')
        data = bytearray(self.read('a.fsb'))
        struct.pack_into('<I', data, struct.unpack_from('<I', data, 20)[0] + 16, 300 << 20)
        self.write('a.fsb', sealed(data))
        self.assertIn('the limit of 256 MiB', self.blitc('check', 'a.fsb', status=1).stderr)

    def test_a_file_on_another_machine(self):
        name = self.source('bitmap d(600, 600, format: index8)\ngraph g() { job j { d = 1 } }')
        self.blitc('build', name, '-o', 'a.fsb')
        small = self.machine('memories: {bsram: {size_kb: 256}}')
        for target, message in (small, 'does not fit in its memory'), ('a500', 'another machine'):
            self.assertIn(message, self.blitc('run', 'a.fsb', '--target', target, status=1).stderr)

    def test_a_race_is_found_without_the_source(self):
        self.blitc(
            'build',
            self.source(
                'bitmap d(8, 8, format: index8)\ngraph g() { job a { d = 1 }; '
                'job b(fence: true) { d = 2 } }'
            ),
            '-o',
            'a.fsb',
        )
        fence = struct.pack('<HHIH', 1, 0, 1 << 10, 1)
        self.write(
            'a.fsb', sealed(self.read('a.fsb').replace(fence, struct.pack('<HHIH', 1, 0, 0, 1)))
        )
        self.assertIn(
            "'a' and 'b' race for d[0, 0, 8, 8]", self.blitc('check', 'a.fsb', status=1).stderr
        )

    def test_a_file_of_format_1_still_opens(self):
        self.blitc('run', HERE / 'version1.fsb', '--call', 'scene(5, -3)', '-o', 'old.png')
        self.blitc('run', HERE / 'board.blit', '--call', 'scene(5, -3)', '-o', 'new.png')
        self.assertEqual(self.read('old.png'), self.read('new.png'))
        self.assertIn('no races', self.blitc('check', HERE / 'version1.fsb').stdout)
        self.assertIn(
            'parameter tilt in -4..=4', self.blitc('disasm', HERE / 'version1.fsb').stdout
        )
        self.assertEqual(
            list(self.profile(HERE / 'version1.fsb')['jobs']), ['sky', 'ships', 'score']
        )

    def test_a_second_layout_changes_the_bytes_and_nothing_else(self):
        self.write('other.yaml', second_layout())
        other = '--target', self.machine('layout: other.yaml')
        for source in HERE / 'board.blit', EXAMPLES / 'doom.blit':
            self.blitc('build', source, '--no-verify', '-o', 'first.fsb', '-o', 'first.h')
            self.blitc('build', source, *other, '-o', 'second.fsb', '-o', 'second.h')
            profiles = []
            for name in 'first', 'second':
                self.blitc('run', f'{name}.fsb', '-o', f'{name}.png')
                profiles.append(self.profile(f'{name}.fsb'))
            self.assertEqual(self.read('first.png'), self.read('second.png'))
            self.assertEqual(profiles[0]['timeline'], profiles[1]['timeline'])
            self.assertEqual(2 * profiles[0]['queue_bytes'], profiles[1]['queue_bytes'])
        for name, defines in (
            'first.h',
            'OP_SPRITE 34u|BLT_MASKED 0x00000001u|SPRITE_SOURCE_OFFSET 36u',
        ), ('second.h', 'OP_SPRITE 966u|BLT_MASKED 0x80000000u|SPRITE_SOURCE_OFFSET 72u'):
            for define in defines.split('|'):
                self.assertIn(define, self.read(name).decode())

    def test_faults_of_a_layout(self):
        source = self.source(
            'bitmap d(400, 8, format: index8)\ngraph g() { job j { d[300, 0, 5, 5] = 1 } }'
        )
        fill = re.search(r'  fill:.*?\}', LAYOUT, re.S)[0]
        cases = [
            ('x: [4, 2]', 'x: [4, 1]', "300 does not fit in the 1-byte field 'x'"),
            ('x: [4, 2], ', '', "no field 'x' in 'fill'"),
            ('x: [4, 2]', 'x: [3, 2]', "'x' overlaps 'color'"),
            ('x: [4, 2]', 'x: [15, 2]', 'ends past the 16 bytes'),
            ('code: 32', 'code: 1', "'fill' has the same number as 'job'"),
            ('x: [4, 2]', 'z: [4, 2]', "'z' is no field"),
            ('x: [4, 2]', 'x: 4', "'x' must be [offset, bytes]"),
        ]
        for old, new, message in cases:
            self.write('other.yaml', LAYOUT.replace(fill, fill.replace(old, new)))
            self.assertIn(
                message,
                self.blitc(
                    'check', source, '--target', self.machine('layout: other.yaml'), status=1
                ).stderr,
            )


class RiscV(StormCase):
    def setUp(self):
        super().setUp()
        self.blitc(
            'build',
            HERE / 'board.blit',
            '-o',
            'board.fsb',
            '-o',
            'board.c',
            '-o',
            'board.h',
            '--map',
            'board.json',
        )

    def link(self, *words):
        self.command(GCC, *STRICT, '-static', '-I.', f'-I{LOADER}', *words, '-o', 'board')

    def assert_same_queues(self, *words):
        """The program prints what each call submits, and the simulator gives the sums."""
        self.link(*words)
        queues = self.command(
            'qemu-riscv64', 'board', *(number for call in CALLS for number in call)
        ).stdout.split()
        self.assertEqual(len(queues), len(CALLS))
        for count, queue in enumerate(queues, 1):
            profile = self.profile(
                'board.fsb',
                *(word for call in CALLS[:count] for word in ('--call', f'scene{call}')),
            )
            self.assertEqual(
                (len(queue) // 2, zlib.crc32(bytes.fromhex(queue))),
                (profile['queue_bytes'], profile['queue_crc32']),
            )
        self.assertLess(len(queues[2]), len(queues[0]))  # the cached job is skipped

    def test_the_loader_submits_what_the_simulator_ran(self):
        self.assert_same_queues(HERE / 'loader.target.c', LOADER / 'firestorm_loader.c')

    def test_the_c_output_submits_what_the_simulator_ran(self):
        self.assert_same_queues(
            HERE / 'output.target.c', 'board.c', '-DFIRESTORM_ADDRESS(pointer,planned)=planned'
        )

    def test_addresses_are_those_of_the_arrays(self):
        self.link(HERE / 'output.target.c', 'board.c')
        queue = bytes.fromhex(self.command('qemu-riscv64', 'board', 0, 0).stdout)
        address = int(
            re.search(r'(\w+) B ship\n', self.command('riscv64-linux-gnu-nm', 'board').stdout)[1],
            16,
        )
        self.assertIn(struct.pack('<I', address), queue)
        self.assertNotIn(
            struct.pack('<I', json.loads(self.read('board.json'))['symbols']['ship']['address']),
            queue,
        )

    def test_placing_the_buffers_again_forgets_what_was_cached(self):
        self.link('-DPLACE_EACH_TIME', HERE / 'loader.target.c', LOADER / 'firestorm_loader.c')
        first, second = self.command('qemu-riscv64', 'board', 5, 0, 5, 0).stdout.split()
        self.assertEqual(len(first), len(second))

    def test_the_header_gives_each_bitmap_its_shape(self):
        line = 'uint16_t world[3072]; // 48 x 32 rgb565, 96 bytes from row to row, 2 copies'
        self.assertIn(line, self.read('board.h').decode())

    def test_both_need_nothing_but_the_hook(self):
        for source, needs in (LOADER / 'firestorm_loader.c', []), (
            'board.c',
            ['U', 'firestorm_submit'],
        ):
            self.command(
                GCC,
                *STRICT,
                '-ffreestanding',
                '-fno-stack-protector',
                '-fno-pic',
                '-c',
                source,
                '-o',
                'it.o',
            )
            self.assertEqual(
                self.command('riscv64-linux-gnu-nm', '-u', 'it.o').stdout.split(), needs
            )
