// --depfile: the files that were read, as a rule that make and ninja both understand.
#pragma once

#include "base/files.h"

// Stages the rule, whose targets are the outputs staged so far. False after an error.
bool depfile_stage(Files *files, const char *path);
