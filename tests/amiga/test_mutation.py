"""The verifier bites: emitted code is damaged, one operand or instruction at a time.

FS-UAE, which shares nothing with the verifier, judges the damage that the verifier lets through: it
must leave the result as it was. BITS=16 in the environment flips every bit, and not a sample.
"""
import collections
import os
import random
import re
import struct

from support import BUILD, EXAMPLES, Case, uae

BITS = int(os.environ.get('BITS', 2))
IMAGES_IN_A_RUN = 100
KINDS = {'mask': r'BLTA[FL]WM', 'modulo': r'BLT.MOD', 'minterm': r'BLTCON', 'pointer': r'BLT.PT',
         'size': r'BLTSIZ', 'data': r'BLT.DAT', 'wait': r'wait.* blitter|\.wait'}

COPPER_NO_OP = '\tdc.w\t$01fe,$0000'

DATA = '''
bitmap before(64, 1, planes: 1)
bitmap screen(64, 6, planes: 2, layout: interleaved)
bitmap other(64, 6, planes: 2)
bitmap behind(64, 1, planes: 1)
bitmap bob(16, 3, planes: 2, layout: interleaved) =
    [(x * 7 + y) % 5 % 4 for y in 0..3 for x in 0..16]
'''
Subject = collections.namedtuple('Subject', 'text routine xs ys buffers')


def subject(statement, xs=range(1), ys=range(1)):
    parameters = f'x in {xs.start}..{xs.stop}, y in {ys.start}..{ys.stop}'
    return Subject(f'{DATA}blit f({parameters}) {{ {statement} }}', 'f', xs, ys,
                   {'before': 8, 'screen': 96, 'other': 96, 'behind': 8})


# The routines are called with the blitter busy, and with noise in the buffers. d7 sums up all that
# they leave there. The copper list, if there is one, runs once after each call.
DRIVER = '''
        section driver,code
        lea     $dff000,a6
        jsr     p_init
        moveq   #1,d7
        lea     .arguments(pc),a5
        move.w  #{last},d6
.call   bsr.w   .stir
        move.l  #$01000000,$40(a6)
        move.w  #0,$66(a6)
        move.l  #$70000,$54(a6)
        move.w  #$0204,$58(a6)
        movem.w (a5)+,d0-d1
        {call}
.busy   btst    #6,2(a6)
        bne.s   .busy
        dbra    d6,.call
.stir   {stir}
        rts
.arguments
        dc.w    {arguments}
'''
STIR = '''
        lea     {name},a0
        moveq   #{size}/4-1,d0
.{name} add.l   (a0),d7
        rol.l   #5,d7
        eori.l  #$9e3779b9,d7
        {store}
        dbra    d0,.{name}
'''
RUN_LIST = '''move.l  #view,$80(a6)
        move.w  d0,$88(a6)
        move.w  #$8080,$96(a6)
        move.w  #300,d0
.list   dbra    d0,.list
        move.w  #$0080,$96(a6)'''

# Copies each image to $60000, calls it, and keeps its d7 from $1000 on.
LOADER = '''
        move.w  #$8240,$dff096
        lea     $1000.w,a2
        lea     images(pc),a3
next    move.l  (a3)+,d0
        beq.s   done
        lea     $60000,a0
copy    move.w  (a3)+,(a0)+
        subq.l  #2,d0
        bne.s   copy
        movem.l a2-a3,-(sp)
        jsr     $60000
        movem.l (sp)+,a2-a3
        move.l  d7,(a2)+
        bra.s   next
done    rts
images
'''


def flipped(code, number, chooser):
    """The line with single bits of a hexadecimal number flipped, some in each word."""
    digits = len(number[1])
    for low in range(0, 4 * digits, 16):
        for bit in chooser.sample(range(low, low + 16), BITS):
            value = int(number[1], 16) ^ 1 << bit
            yield f'{code[:number.start(1)]}{value:0{digits}x}{code[number.end(1):]}'


def damages(code, comment, chooser):
    if re.match(r'\tdc\.w\t', code) and 'BLT' in comment:
        yield COPPER_NO_OP
        yield from flipped(code, re.search(r',\$(\w{4})', code), chooser)
    elif re.match(r'\t(?!dc|ds|x|section|cnop|rts|bra|tst.w\t\$002|.*sp)\w', code):
        yield '\tnop'
        if number := re.search(r'#\$(\w{8}|\w{4})', code):
            yield from flipped(code, number, chooser)
        elif number := re.search(r'#(-?\d+),', code):
            yield code.replace(number[0], f'#{int(number[1]) ^ 1},')
        elif symbol := re.search(r'(?:#|lea\t)[a-z][\w+]*', code):
            yield from (code.replace(symbol[0], symbol[0] + step) for step in ('+2', '-2'))


def table_damages(code, chooser):
    """Of a table of control words, masks, modulos or row addresses."""
    entries = list(re.finditer(r'\$(\w{4})|(screen|other)[+\d]*', code))
    for entry in chooser.sample(entries, min(BITS, len(entries))):
        if entry[1]:
            yield next(flipped(code, entry, chooser))
        else:
            yield f'{code[:entry.end()]}+2{code[entry.end():]}'


class Mutation(Case):
    def mutants(self, lines):
        chooser, is_table = random.Random(1), False
        for at, line in enumerate(lines):
            code, _, comment = line.partition(';')
            if re.match(r'[\w.]+:', code):
                is_table = ', for ' in comment
            is_entry = is_table and code.startswith('\tdc')
            kinds = [kind for kind, pattern in KINDS.items() if re.search(pattern, line)]
            news = table_damages(code, chooser) if is_entry else damages(code, comment, chooser)
            for new in news:
                yield kinds, f'{line} -> {new}', '\n'.join(lines[:at] + [new] + lines[at + 1:])
        text = '\n'.join(lines)
        for waits in re.finditer(r'(\tdc\.w\t\$0001,\$0000.*\n)+', text):  # doubled, for safety
            new = f'{COPPER_NO_OP}\n' * waits[0].count('\n')
            yield ['wait'], waits[0], text[:waits.start()] + new + text[waits.end():]

    def results_in_fs_uae(self, case, texts):
        if len(texts) > IMAGES_IN_A_RUN:
            return (self.results_in_fs_uae(case, texts[:IMAGES_IN_A_RUN]) +
                    self.results_in_fs_uae(case, texts[IMAGES_IN_A_RUN:]))
        chooser = random.Random(2)
        arguments = [number for x in list(case.xs) * (1 + 8 // len(case.xs))
                     for number in (x, chooser.choice(case.ys))]
        stir = ''.join(STIR.format(name=name, size=size, store='addq.l #4,a0' if 'view' in name
                                   else 'move.l d7,(a0)+') for name, size in case.buffers.items())
        driver = DRIVER.format(last=len(arguments) // 2 - 1, stir=stir,
                               call=f'jsr {case.routine}' if case.routine else RUN_LIST,
                               arguments=','.join(map(str, arguments)))
        self.write('loader.s', LOADER)
        self.blitc('asm', 'loader.s', '-o', 'loader.bin')
        binary = self.read('loader.bin')
        for text in texts:
            self.write('judged.s', driver + text)
            self.blitc('asm', 'judged.s', '-o', 'judged.bin', '--org', '0x60000')
            image = self.read('judged.bin')
            binary += struct.pack('>I', len(image)) + image
        chip = uae.run(binary=binary + bytes(4)).chip
        return struct.unpack_from(f'>{len(texts)}I', chip, 0x1000)

    def assert_verifier_bites(self, case, wanted_kinds, is_damaged=lambda change: True):
        self.write('p.blit', case.text)
        self.blitc('build', 'p.blit', '-o', 'p.s')
        original = self.read('p.s').decode()
        mutants = [one for one in self.mutants(original.split('\n')) if is_damaged(one[1])]
        paths = [self.write(f'{i}.s', text).name for i, (_, _, text) in enumerate(mutants)]
        verdicts = self.command(BUILD / 'tests/amiga/tool_verify_edits', 'p.blit', 'p.s',
                                *paths).stdout.split()
        self.assertEqual((verdicts.pop(0), len(verdicts)), ('passed', len(mutants)))
        passed = [one for one, verdict in zip(mutants, verdicts) if verdict == 'passed']
        caught = [one for one, verdict in zip(mutants, verdicts) if verdict == 'caught']
        self.assertLessEqual(set(wanted_kinds), {kind for kinds, _, _ in caught for kind in kinds})
        # The judge must bite too. A wrong mask is harmless to the machine that it runs on.
        controls = [text for _, change, text in caught if re.search(r'BLTA[FL]WM', change)]
        right, *results = self.results_in_fs_uae(
            case, [original] + [text for _, _, text in passed] + controls)
        self.assertEqual([change for (_, change, _), result in zip(passed, results)
                          if result != right], [])
        self.assertNotEqual(set(results[len(passed):]) - {right}, set())
        if 'BITS' in os.environ:
            print(f'{self.id()}: {len(caught)} caught, {len(passed)} harmless')

    def test_a_clipped_bob(self):
        self.assert_verifier_bites(
            subject('screen[x, y] = bob through bob.mask', range(-15, 64), range(-2, 6)),
            set(KINDS) - {'data'})

    def test_constant_blits_with_shifts_and_overlap(self):
        self.assert_verifier_bites(
            subject('screen[3, 1, 37, 4] = screen[8, 0]; other[21, 2, 30, 3] ^= screen[5, 1]'),
            KINDS)

    def test_a_rectangle_and_a_line(self):
        self.assert_verifier_bites(
            subject('screen[x, 1, y * 9 + 1, 2] = 3; line(other.plane(1), x, y, 30, 5)',
                    range(0, 34), range(0, 4)), KINDS)

    def test_the_palette_blit_run_by_the_cpu_and_by_the_copper(self):
        text = (EXAMPLES / 'palette.blit').read_text()
        for routine in ('convert_colors', None):
            with self.subTest(routine):
                case = Subject(text, routine, range(1), range(1), {'grb': 128, 'view_colors': 128})
                self.assert_verifier_bites(case, KINDS,
                                           lambda change: ('\tdc.w' in change) == (not routine))
