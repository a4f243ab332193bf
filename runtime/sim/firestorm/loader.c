// The simulator's CPU is the loader that ships to the board.
#include "runtime/firestorm/firestorm_loader.c" // NOLINT(bugprone-suspicious-include)
