# The 68000 needs no cost model: its times follow from its bus cycles, and are exact.
address_bits: 24
