// Calls the C output of board.blit for each pair of arguments, and prints what it submits.
#include "board.h"

#include <stdio.h>
#include <stdlib.h>

int firestorm_submit(const uint8_t *bytes, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
    return 0;
}

int main(int count, char **words) {
    int status = board_init();
    for (int i = 1; i + 1 < count && status == 0; i += 2) {
        status = scene(atoi(words[i]), atoi(words[i + 1]));
        printf("\n");
    }
    return status || ship[0] != 0x01 || board_hidden(world) != count / 2 % 2;
}
