"""Runs a program in the model, the simulator and FS-UAE, and compares what they leave."""
import json
import random

from support import Case, uae

DRIVER_ORIGIN = 0x2000
PROGRAM_ORIGIN = 0x6000

START = '''
        lea     $dff000,a6
        move.w  #$8240,$96(a6)
        jsr     {program_init}
'''
RUN_LIST_ONCE = '''
        bsr     idle
        move.l  #{list},$80(a6)
        move.l  #$13700,d1
        bsr     beam
        moveq   #0,d1
        bsr     beam
        move.w  d0,$88(a6)
        move.w  #$8080,$96(a6)
        move.l  #$13700,d1
        bsr     beam
        move.w  #$0080,$96(a6)
'''
END = '''
idle:   tst.w   2(a6)
.busy:  btst    #6,2(a6)
        bne.s   .busy
        rts
beam:   move.l  4(a6),d0
        and.l   #$1ff00,d0
        cmp.l   d1,d0
        bne.s   beam
        rts
'''


def driver(addresses, calls, copper_list):
    """Calls each routine by the calling convention, and then runs the list for one frame."""
    lines = [START.format(**addresses)]
    for name, *arguments in calls:
        numbers = [argument for argument in arguments if isinstance(argument, int)]
        buffers = [argument for argument in arguments if isinstance(argument, str)]
        # Only the low word of an argument counts.
        lines += [f' move.l #$a55a{number & 0xffff:04x},d{i}' for i, number in enumerate(numbers)]
        lines += [f' lea {addresses[buffer]},a{i}' for i, buffer in enumerate(buffers)]
        lines.append(f' jsr {addresses[name]}')
    if copper_list:
        lines.append(RUN_LIST_ONCE.format(list=addresses[copper_list]))
    return '\n'.join([*lines, END])


class Witnessed(Case):
    def assert_agreement(self, text, target, noisy, calls, copper_list=None):
        """`noisy` names the buffers that start as noise. A call is (routine, *arguments).

        The build compares the simulator with the model, and the rest compares it with FS-UAE.
        """
        self.write('program.blit', text)
        built = self.blitc('build', 'program.blit', '--target', target, '-o', 'program.bin',
                           '--org', PROGRAM_ORIGIN, '--map', 'program.json')
        self.assertNotIn('not verified', built.stdout + built.stderr)
        symbols = json.loads(self.read('program.json'))['symbols']
        addresses = {name: symbol['address'] for name, symbol in symbols.items()}
        self.write('driver.s', driver(addresses, calls, copper_list))
        self.blitc('asm', 'driver.s', '--org', DRIVER_ORIGIN, '--format', 'bin', '-o', 'driver.bin')
        code = self.read('driver.bin')
        self.assertLessEqual(len(code), PROGRAM_ORIGIN - DRIVER_ORIGIN)
        image = bytearray(code.ljust(PROGRAM_ORIGIN - DRIVER_ORIGIN) + self.read('program.bin'))

        noise, options = random.Random(len(text)), []
        for name in noisy:
            start, data = addresses[name] - DRIVER_ORIGIN, noise.randbytes(symbols[name]['size'])
            image[start:start + len(data)] = data
            self.write(f'{name}.in', data)
            options += ['--load', f'{name}={name}.in', '--dump', f'{name}={name}.out']
        for name, *arguments in calls:
            options += ['--call', f'{name}({", ".join(map(str, arguments))})']
        self.blitc('run', 'program.blit', '--target', target, '--frames', int(bool(copper_list)),
                   *options)

        chip = uae.run(binary=bytes(image), org=DRIVER_ORIGIN, target=target).chip
        differing = [name for name in noisy if self.read(f'{name}.out') !=
                     chip[addresses[name]:addresses[name] + symbols[name]['size']]]
        self.assertEqual(differing, [], 'these buffers differ in FS-UAE')
