"""Seeded random programs. blitc's own verification compares the simulator with the model."""
from programs import DIRECT_SHAPES, SHAPES, assignments, primitives
from storm import ROUNDS, StormCase


class RandomPrograms(StormCase):
    def check(self, seed, text):
        with self.subTest(seed=seed):
            self.blitc('check', '-Wno-cut-value', self.source(text))

    def test_assignments_on_every_format(self):
        for seed in range(25 * ROUNDS):
            self.check(seed, assignments(seed, 10, SHAPES + DIRECT_SHAPES))

    def test_primitives(self):
        for seed in range(16 * ROUNDS):
            self.check(seed, primitives(seed))

    def test_primitives_far_outside_their_bitmap(self):
        for seed in range(4 * ROUNDS):
            self.check(seed, primitives(seed, is_far=True))

    def test_assignments_give_the_amigas_pixels(self):
        calls = [word for i in range(6) for word in ('--call', f'f{i}({i - 3}, {i % 4 - 1})')]
        for seed in range(4 * ROUNDS):
            self.write('case.blit', assignments(seed, 6, SHAPES[:3]))
            words = 'case.blit', '--no-verify', *calls
            amiga = self.dump(['b0', 'b1', 'b2'], *words, '--target', 'a500')
            storm = self.dump(['b0', 'b1', 'b2'], *words, '--target', 'firestorm')
            self.assertEqual(storm, bytes(amiga[at ^ 1] for at in range(len(amiga))), seed)
