// Verification that every target shares: routines on a device, beside the model.
#pragma once

#include "codegen/backend.h"

// Runs each blit and graph on noise, with arguments at every alignment, clipping edge and range
// end and a seeded sample, and compares every buffer with the model's.
bool verify_routines(Build *build, Text *summary);

// Runs the test blocks.
bool verify_tests(Build *build, Text *summary);

// Makes one call on the device, for a test or for --call. False after reporting a fault.
bool verify_call(Build *build, Device *device, DeviceCall *call, Position position);

// Starts the next clause of the summary line, and appends to it.
void verify_summarize(Text *summary, const char *format, ...) PRINTF_LIKE(2);

// Adds the buffers that the model could not vouch for to the last clause.
void verify_summarize_trust(Text *summary, const Model *model);

// Reports a device's fault. `circumstance` may be NULL.
void verify_report_fault(Build *build, const Device *device, Position fallback,
                         const char *circumstance);

// Gives the model what the device's buffers hold now.
void verify_adopt_memory(const IrProgram *program, Device *device, Model *model);

// Gives the device and the model the same memory: noise wherever the language lets a buffer hold
// anything, and the device's own bytes for copper lists.
void verify_fill_with_noise(const IrProgram *program, Device *device, Model *model, uint64_t seed);

// Compares every buffer. On a difference it describes the first wrong element in the device's
// fault, with the position of the statement that last wrote it, and returns false.
bool verify_compare(const IrProgram *program, Device *device, Model *model);
