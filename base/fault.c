#include "base/fault.h"

#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NOT_YOURS "This is a fault of blitc's, not of your program.\n"

_Noreturn void fault_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("blitc: internal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, " (%s:%d)\n" NOT_YOURS, file, line);
    va_end(arguments);
    _Exit(EXIT_STATUS_INTERNAL);
}

static void report_crash(int number) {
    static const char MESSAGE[] = "blitc: internal error: it has crashed\n" NOT_YOURS;
    const bool is_told = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1) > 0;
    _Exit(is_told ? EXIT_STATUS_INTERNAL : 128 + number);
}

void fault_catch_crashes(void) {
    static const int SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static char spare_stack[1 << 16]; // the crash may be that the stack has run out
    const struct sigaction catching = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK};
    struct sigaction old;
    // A sanitizer's own handler says more.
    if (sigaction(SIGSEGV, NULL, &old) != 0 || old.sa_handler != SIG_DFL) {
        return;
    }
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++) {
        sigaction(SIGNALS[i], &catching, NULL);
    }
}
