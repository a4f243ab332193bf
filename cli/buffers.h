// --load and --dump. Each takes NAME=FILE, and gives false after reporting an error.
#pragma once

#include "cli/command.h"

bool buffers_load(Build *build, Device *device, const char *request);
bool buffers_dump(Build *build, Device *device, const char *request);
