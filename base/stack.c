#include "base/stack.h"

#include "base/fault.h"

#include <pthread.h>

enum { STACK_SIZE = 256 << 20 };

void *stack_run_deep(void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    REQUIRE(pthread_attr_init(&attributes) == 0);
    REQUIRE(pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0);
    REQUIRE(pthread_create(&thread, &attributes, work, context) == 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result;
}
