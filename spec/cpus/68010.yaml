# Timed as a 68000, which is an estimate: loop mode and the faster multiplication are left out.
address_bits: 24
