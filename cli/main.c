#include "base/fault.h"

#include <stdio.h>

int main(void) {
    fputs("blitc: no subcommand exists yet\n", stderr);
    return EXIT_STATUS_USAGE;
}
