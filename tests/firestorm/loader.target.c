// Loads board.fsb, runs its graph for each pair of arguments, and prints what it submits.
#include "firestorm_loader.h"

#include <stdio.h>
#include <stdlib.h>

static int print(void *context, const uint8_t *bytes, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        fprintf(context, "%02x", bytes[i]);
    }
    return 0;
}

int main(int count, char **words) {
    static uint8_t file[65536], bsram[65536], sram[65536], ddr3[65536];
    const FsbMemory memories[] = {{bsram, 0x10000000, sizeof bsram},
                                  {sram, 0x20000000, sizeof sram},
                                  {ddr3, 0x40000000, sizeof ddr3}};
    FsbModule module;
    if (fsb_open(&module, file, fread(file, 1, sizeof file, fopen("board.fsb", "rb"))) != FSB_OK) {
        return 1;
    }
    fsb_attach(&module, calloc(module.counts[FSB_BUFFERS], sizeof(FsbBinding)),
               calloc(module.cell_count, sizeof(int32_t)), print, stdout);
    FsbStatus status = fsb_place(&module, memories);
    for (int i = 1; i + 1 < count && status == FSB_OK; i += 2) {
#ifdef PLACE_EACH_TIME
        fsb_place(&module, memories);
#endif
        const int32_t arguments[] = {atoi(words[i]), atoi(words[i + 1])};
        status = fsb_run(&module, fsb_find(&module, FSB_GRAPHS, "scene"), arguments);
        printf("\n");
    }
    return (int)status;
}
