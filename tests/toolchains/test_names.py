"""Names that an assembler or a C compiler knows for something else."""
from gnu import GNU, Toolchain, outputs

NAMES = '''d0 A7 sp pc zpc sr ccr usp vbr vbr_ cacr tc fp fp0 mask acc ic za0 w l l1 b_1 t_1 x_1
move rts nop bra end dc ds equ set rs reg section even rept endm endc xdef code data bss text
narg NARG CARG REPTN __RS __SO _start
main int static register asm inline linux unix amiga mc68000 value gap chunky planes words0
BLITC_WAIT BLITC_word BLITC_result BLITC_CHIP names_table
names_scratch names_b_rows names_is_c'''.split()


class Names(Toolchain):
    def assert_all_outputs_work(self, text):
        self.write('names.blit', 'bitmap b(320, 64, planes: 1)\n' + text)
        self.blitc('build', 'names.blit', *outputs('names.c', 'names.h'))
        self.assert_all_forms_agree('names.blit')
        self.write('both.c', '#include "names.h"\n#include "names.c"\n')
        self.write('calls.c', '#define NAMES_ASSEMBLY 1\n#include "names.h"\n')
        self.gcc('-c', 'both.c', 'calls.c')

    def test_tables(self):
        self.assert_all_outputs_work(
            ''.join(f'table {name}: i16[2]\n' for name in NAMES) +
            'blit use(x in 0..200) {\nb[x, x & 31, 9, 9] = 1\n' +
            ''.join(f'{name}[1] = x\n' for name in NAMES) + '}\n')

    def test_routines_and_their_parameters(self):
        self.assert_all_outputs_work(
            ''.join(f'blit {name}({name} in 0..9) {{ b[{name}, 0, 9, 9] = 1 }}\n'
                    for name in NAMES))

    def test_a_demo_leaves_the_names_that_get_the_modules_in_front(self):
        self.assert_all_outputs_work('blit main() { b = 1 }\ntable vbr: u8[2]\ndemo { main() }')

    def test_only_what_must_change_gets_the_modules_name(self):
        self.write('2 go.blit', 'blit main() {}\nblit D0() {}\nblit int() {}\nblit move() {}\n')
        self.blitc('build', '2 go.blit', '-o', 'go.o', '--format', 'elf')
        exported = self.command(GNU + 'nm', '-gj', 'go.o').stdout.split()
        self.assertCountEqual(exported, ['__go_init', '__go_main', '__go_D0', '__go_int', 'move'])
