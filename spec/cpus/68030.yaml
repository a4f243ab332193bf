# Estimated clocks of a 68030 that runs from its cache. docs/c2p.md gives the sources.
address_bits: 32
cache_bytes: 256
pairs: false
costs:
  simple: 2 # MOVE, ADD, AND and the like, between registers
  shift: 4
  shift_by_register: 6
  rotate: 6
  rotate_by_register: 8
  swap: 4
  exchange: 4
  bit: 4
  bit_field: 10
  multiply: 28
  multiply_long: 44
  divide: 50
  divide_long: 84
  branch: 4
  system: 8 # MOVEM, the status register, exceptions
  # These are added to an instruction's own cost.
  branch_taken: 2
  immediate_word: 2
  index: 4
  read: 2
  write: 2 # to fast RAM
  chip_write: 6 # to memory that makes the bus wait
  cache_miss: 3 # for each longword of code
