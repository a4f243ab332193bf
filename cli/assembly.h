// What `asm` and `disasm` share.
#pragma once

#include "asm/assembler.h"
#include "cli/command.h"

// Reads --cpu or else --target, --org, --shorten-branches and -D.
ExitStatus assembly_read_options(Command *command, AsmOptions *options);
