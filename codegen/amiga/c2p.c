// Chunky-to-planar routines in an Amiga module.
#include "codegen/amiga/module.h"

void amiga_plan_c2p(AmigaModule *module, AmigaRoutine *routine) {
    diagnostics_error(module->build->diagnostics, routine->source->position,
                      "c2p has no back end yet");
}

void amiga_check_c2p_call(AmigaModule *module, const IrStatement *statement) {
    diagnostics_error(module->build->diagnostics, statement->position, "c2p has no back end yet");
}
