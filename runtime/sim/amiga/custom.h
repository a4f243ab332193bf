// The register bus: hands each write to its unit, answers reads, and drives the interrupt lines.
#pragma once

#include "runtime/sim/amiga/state.h"

void custom_reset(Amiga *amiga);
void custom_write(Amiga *amiga, Writer writer, uint32_t offset, uint16_t value);

// The CPU's read, in the present slot.
uint16_t custom_read(Amiga *amiga, uint32_t offset);

void custom_request_interrupt(Amiga *amiga, uint16_t bit);
