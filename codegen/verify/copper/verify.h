// Verification of copper lists: the assembled bytes run for whole frames, beside the source.
#pragma once

#include "codegen/backend.h"

// Appends what it checked to the summary line. False after reporting errors.
bool copper_verify(Build *build, Text *summary);
