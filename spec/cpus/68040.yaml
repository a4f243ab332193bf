# Estimated clocks of a 68040 that runs from its cache. docs/c2p.md gives the sources.
address_bits: 32
cache_bytes: 4096
pairs: false
costs:
  simple: 1 # MOVE, ADD, AND and the like, between registers
  shift: 2
  shift_by_register: 2
  rotate: 3
  rotate_by_register: 4
  swap: 2
  exchange: 1
  bit: 2
  bit_field: 5
  multiply: 16
  multiply_long: 20
  divide: 27
  divide_long: 44
  branch: 2
  system: 4 # MOVEM, the status register, exceptions
  # These are added to an instruction's own cost.
  branch_taken: 0
  immediate_word: 0
  index: 2
  read: 0
  write: 0 # to fast RAM
  chip_write: 2 # to memory that makes the bus wait
  cache_miss: 2 # for each longword of code
