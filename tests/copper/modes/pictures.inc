// Pixels and colours that differ from all their neighbours. Pictures are small and tiled by a blit,
// which keeps the tests quick.
fn noise(x, y) = (x * x * 7 + y * y * 13 + x * y * 5 + x * 3 + y) / 3
fn ink(i) = rgb((i * 67 + 16) % 256, (i * 151 + 48) % 256, (i * 29 + i / 8 * 77 + 96) % 256)
fn inks(count) = [ink(i) for i in 0..count]

bitmap grain(48, 23, planes: 8) = [noise(x, y) & 255 for y in 0..23 for x in 0..48]
