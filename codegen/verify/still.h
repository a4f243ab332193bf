// The picture that `blitc run` shows on a target with no display of its own.
#pragma once

#include "codegen/verify/device.h"

// Passes one copy of a bitmap to `observe` as `count` frames, and at least one. Indices take their
// colours from the bitmap's own palette, or else the program's first, or else are greys.
void still_show(const IrProgram *program, const IrBuffer *bitmap, const uint8_t *bytes,
                uint32_t count, FrameObserver observe, void *context);
