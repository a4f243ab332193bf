#include "base/fault.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void fault_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("blitc: internal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, " (%s:%d)\nThis is a fault of blitc's, not of your program.\n", file, line);
    va_end(arguments);
    _Exit(EXIT_STATUS_INTERNAL);
}
