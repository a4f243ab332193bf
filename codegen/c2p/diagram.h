// What the listing says of a conversion: its bits after each merge, and its cost.
#pragma once

#include "codegen/c2p/blits.h"
#include "codegen/c2p/search.h"

void c2p_describe_plan(Text *text, Arena *arena, const C2pGroup *group, const C2pPlan *chosen);
void c2p_describe_design(Text *text, const C2pDesign *design);
void c2p_describe_blits(Text *text, const C2pBlits *blits);
