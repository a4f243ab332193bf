# Estimated clocks of a 68060 that runs from its cache. docs/c2p.md gives the sources.
address_bits: 32
cache_bytes: 8192
pairs: true
costs:
  simple: 1 # MOVE, ADD, AND and the like, between registers
  shift: 1
  shift_by_register: 1
  rotate: 1
  rotate_by_register: 1
  swap: 1
  exchange: 1
  bit: 1
  bit_field: 6
  multiply: 2
  multiply_long: 2
  divide: 22
  divide_long: 38
  branch: 1
  system: 4 # MOVEM, the status register, exceptions
  # These are added to an instruction's own cost.
  branch_taken: 0
  immediate_word: 0
  index: 0
  read: 0
  write: 0 # to fast RAM
  chip_write: 1 # to memory that makes the bus wait
  cache_miss: 2 # for each longword of code
