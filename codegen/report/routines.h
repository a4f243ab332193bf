// What each routine of an Amiga module costs, alone on a bus with no display.
#pragma once

#include "codegen/report/profile.h"
#include "codegen/verify/amiga/device.h"

// A row for each routine, and one in `conversions` for each c2p.
json_t *profile_routines(Build *build, const AmigaImage *image, const IrInvocation *const *calls,
                         json_t *conversions);

// To a tenth of a line.
json_t *profile_raster_lines(const AmigaProfile *machine, uint64_t color_clocks);
