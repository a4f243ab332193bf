"""Seeded random programs of all that the XY-2000 accepts."""
import random
import re

from drawn import SCREEN

# <a b> is a number from a to b, or a parameter of that range. <a b!> is always a number, and @ is
# a place, now and then a far one.
STATEMENTS = [
    'screen[@] = art through art.mask',
    'screen[@] = dots ? <0 15> : old',
    'screen[@, 4, 4] = art[<-1 2> * 3, 1] ^ <0 1>',
    'screen[<-9 330>, 7, 5, 3] = tile(dots)',
    'screen[<0 20>, <0 9>] = art clip [6, 5, 11, 90]',
    'screen[@] = art through art.mask clip [<-9 99>, 20, <-1 300>, 150]',
    'screen[<-5 5>, 9, <0 12>, <0 9>] = <0 15> through art.mask[0, 0]',
    'screen[<-9 9>, <0 3>, <0 30>, 4] = tile(dots) clip [<0 9>, 1, 20, 20]',
    'screen[<-9 315!>, <-9 195!>] |= art.plane(1) ? 15 : 0',
    'screen[@, <0 40>, <-1 40>] = <0 15>',
    'screen[@, 90, 30] = 3 clip [<-9 315!>, <-9 195!>, <0 99>, 50]',
    'line(screen, <-50 400>, <-50 250>, <-9 315!>, <-9 195!>, color: <0 15>)',
    'line(screen[20, 10, 200, 150], <-9 315!>, <-9 195!>, 100, 80, pattern: $f3c8)',
    'screen[0, <-9 9!>, 320, 30] = screen[0, <-9 9!>]',
    'spare = screen[0, 190, 320, 20]; screen[0, 5] = spare',
    'for i in 0..<0 3> { if i != 1 { dot(i, 2) } else { dot(9, i) } }',
]
SUMS = [f'A {sign} B' for sign in '+ - * & | ^ < <= > >= == != && ||'.split()] + [
    '-A', '~A', '!A', 'abs(A)', 'min(A, B)', 'max(A, B)', 'A ? B : b', 'A >> 3', 'A << 1',
    '(A & 255) / 4', '(A & 255) % 8', 'A / 7', 'A % -10', 'A / (B | 1)', 'A % (B | 1)',
    'A >> (B & 15)', 'a << (B & 15)', 'numbers[A & 7]',
]


def random_drawing(generator, name):
    parameters = []

    def place(_):
        return f'{generator.choice(4 * ["<-20 330>"] + ["<-32768 32767>"])}, <-20 210>'

    def integer(match):
        if match[3] or generator.random() > 0.6:
            return str(generator.randint(int(match[1]), int(match[2])))
        parameters.append(f'p{len(parameters)} in {match[1]}..={match[2]}')
        return f'p{len(parameters) - 1}'
    statement = re.sub('@', place, generator.choice(STATEMENTS))
    statement = re.sub(r'<(-?\d+) (\d+)(!?)>', integer, statement)
    return f'blit {name}({", ".join(parameters)}) {{ {statement} }}\n'


def random_sum(generator, depth):
    if depth == 0:
        return generator.choice(['a', 'b', str(generator.randint(1, 11))])
    form = generator.choice(SUMS)
    return '(' + re.sub('[AB]', lambda _: random_sum(generator, depth - 1), form) + ')'


def random_program(seed):
    generator = random.Random(seed)
    text = SCREEN + f'''bitmap spare(320, 20, planes: 4)
        bitmap art(9, 7, format: index4) = [noise(i / 2, 4, seed: {seed}) * 5 for i in 0..63]
        bitmap dots(4, 4, planes: 1) = [noise(i, 2, seed: {seed}) for i in 0..16]
        table numbers: i16 = [noise(i, 65536, seed: {seed}) - 32768 for i in 0..8]
        blit dot(x in 0..10, y in 0..10) {{ screen[x, y, 1, 1] = 9 }}
        '''
    for index in range(12):
        text += random_drawing(generator, f'draw{index}')
    for index in range(6):
        text += (f'blit sum{index}(a in -32768..=32767, b in -9..=9) '
                 f'{{ result({random_sum(generator, 3)}) }}\n')
    return text
