// Lowers drawing statements to plan steps: region assignments, any(), line(), edge(), fill(),
// polygon() and raw(). With constant operands the steps are blits with fixed registers alone.
#pragma once

#include "codegen/plan/plan.h"

// False if the statement is none of these. Errors go to the planner's diagnostics.
bool blitter_lower(Planner *planner, const IrStatement *statement);

// Warns of each fill() whose outline can be seen not to close. Call it once for a program.
void blitter_check_outlines(Diagnostics *diagnostics, const IrProgram *program);
