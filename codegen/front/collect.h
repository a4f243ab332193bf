// Gathering a program's declarations from its files, and choosing its target.
#pragma once

#include "codegen/front/evaluator.h"
#include "codegen/front/front.h"

typedef struct Collector Collector;

Collector *collect_create(Evaluator *evaluator, const FrontOptions *options);

// Fills in the current pass's globals. False if errors left too little to go on with.
bool collect_declarations(Collector *collector, const Source *source);
