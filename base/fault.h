// Exit statuses, and faults of blitc's own as opposed to faults of its input.
#pragma once

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

typedef enum ExitStatus {
    EXIT_STATUS_SUCCESS = 0,
    EXIT_STATUS_INPUT = 1,
    EXIT_STATUS_USAGE = 2,
    EXIT_STATUS_INTERNAL = 70,
} ExitStatus;

// Reports a broken invariant and exits with EXIT_STATUS_INTERNAL.
#define FAULT(...) fault_at(__FILE__, __LINE__, __VA_ARGS__)
#define REQUIRE(condition) ((condition) ? (void)0 : FAULT("%s is false", #condition))

_Noreturn void fault_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

// From now on a crash too ends with a message and EXIT_STATUS_INTERNAL.
void fault_catch_crashes(void);
