// Choosing the arguments with which a routine is tried.
#pragma once

#include "base/random.h"
#include "codegen/verify/model/model.h"

enum { CASES_FULL_LIMIT = 10000000 };

typedef struct Cases Cases;

// Finds the routine's clipping edges by dry runs of the model.
const Cases *cases_find(Arena *arena, Model *model, const IrRoutine *routine);

// How many sets of integer arguments there are, up to just over CASES_FULL_LIMIT.
uint64_t cases_total(const Cases *cases);

// The first so many of the sample try each parameter at the ends of its range, at every word
// alignment, and on both sides of each edge. The rest are mixtures.
uint64_t cases_required(const Cases *cases);

// Both set the integers only.
void cases_sample(const Cases *cases, uint64_t index, Random *random, ActualArgument *arguments);
void cases_enumerate(const Cases *cases, uint64_t index, ActualArgument *arguments);
