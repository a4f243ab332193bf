// For work that recurses deeply.
#pragma once

// Gives work(context), run on a stack of 256 MiB of which only what is used takes memory.
void *stack_run_deep(void *(*work)(void *context), void *context);
