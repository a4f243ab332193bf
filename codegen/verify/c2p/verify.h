#pragma once

#include "codegen/backend.h"

// Proves every c2p of an Amiga build on its assembled bytes, and runs each once on the simulator.
bool verify_conversions(Build *build, Text *summary);
