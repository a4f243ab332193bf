"""Programs past each limit: what the refusal says, and a function that gives the files."""


def program(text):
    return lambda: {'main.blit': text}


def chain(line, last, length):
    return lambda: {'main.blit': '\n'.join(line(i) for i in range(length)) + '\n' + last(length)}


SCREEN = 'bitmap s(320, 256, planes: 1)\n'
EXCESSES = {
    'file size': ('larger than the limit', program('include "/dev/zero"')),
    'name': ('at most 255', program('const ' + 'a' * 300 + ' = 1')),
    'brackets': ('nested at most', program('const a = ' + '(' * 100000)),
    'blocks': ('nested at most', program('blit f() {' + 'if 1 {' * 100000)),
    'signs': ('nested too deeply', program('const a = ' + '-' * 100000 + '1')),
    'operators': ('chains more than', program('const a = 1' + ' + 1' * 100000)),
    'branches': ('chains more than|too deeply',
                 program('blit f() { if 0 {}' + ' else if 0 {}' * 100000 + '}')),
    'includes': ('nested at most', lambda: {
        'main.blit': 'include "f0.blit"',
        **{f'f{i}.blit': f'include "f{i + 1}.blit"' for i in range(100)}}),
    'cycle of includes': ('cycle', lambda: {'main.blit': 'include "other.blit"',
                                            'other.blit': 'include "main.blit"'}),
    'cycle of constants': ('cycle', program('const a = b\nconst b = a')),
    'chain of constants': ('nested more than', chain(lambda i: f'const c{i} = c{i + 1}',
                                                     lambda n: f'const c{n} = 1', 50000)),
    'chain of routines': ('at most 64', chain(lambda i: f'blit r{i}() {{ r{i + 1}() }}',
                                              lambda n: f'blit r{n}() {{}}', 100)),
    'endless fn': ('recursion', program('fn f(n) = f(n + 1)\nconst a = f(0)')),
    'endless macro': ('recursion', program('macro m() { m() }\nblit f() { m() }')),
    'branching fn': ('steps', program('fn f(n) = n ? f(n - 1) + f(n - 1) : 1\nconst a = f(60)')),
    'four billion rounds': ('rounds', program('blit f() { for i in 0..4000000000 {} }')),
    'nested loops': ('steps', program('blit f() { for i in 0..65536 { for k in 0..65536 {} } }')),
    'list': ('items|steps|MiB', program('const a = [0 for i in 0..65536 for k in 0..65536]')),
    'doubling list': ('too long', program('fn f(a) = f(a + a)\nconst a = f([1])')),
    'statements': ('statements|MiB', program(
        SCREEN + 'blit f() { for i in 0..8000000 { s[i & 255, 0, 1, 1] = 1 } }')),
    'expression': ('parts', program(SCREEN + 'fn f(a) = f(a ^ a)\nblit g() { s = f(s) }')),
    'bitmap side': ('outside the range', program('bitmap b(40000, 1, planes: 1)')),
    'bitmap': ('64 MiB', program('bitmap b(32000, 32000, planes: 8)')),
    'all buffers': ('128 MiB', program(
        '\n'.join(f'bitmap b{i}(8000, 8000, planes: 8)' for i in range(3)))),
    'simulated time': ('too long|time is up', program(
        'table t: i16[1]\nblit f() {\n' + 'for i in loop(0..32767) {' * 3 + 't[0] += 1}}}}')),
    'simulated drawing': ('too long|time is up', program(
        SCREEN + 'blit f() {\n' + 'for i in loop(0..32767) {' * 2 + 's ^= 1}}}')),
    'branching calls': ('too long|time is up', chain(
        lambda i: f'blit r{i}() {{ r{i + 1}(); r{i + 1}() }}',
        lambda n: f'table t: i16[1]\nblit r{n}() {{ t[0] += 1 }}', 50)),
    'never returns': ('time is up', program(
        SCREEN + 'blit f() { DMACON = $0040; s = 1; s[1, 1, 9, 9] = 0 }')),
}
