/* Rolls a ball to the middle of the screen, until the left mouse button. */
#include "graphics.h"

#define BEAM (*(volatile unsigned long *)0xdff004)
#define CIA_A_PRA (*(volatile unsigned char *)0xbfe001)

void run_game(void); /* system.s calls it */

static void await_frame(void) {
    while (!(BEAM & 0x10000)) {
    }
    while (BEAM & 0x10000) {
    }
}

void run_game(void) {
    short x = -31;
    unsigned short bar;

    graphics_init();
    for (bar = 0; bar < view_bars_COUNT; bar++) {
        view_bars[bar].value = (unsigned short)(0x048 + bar);
    }
    show();
    while (CIA_A_PRA & 0x40) {
        await_frame();
        wipe();
        draw(x, 184);
        swap();
        if (x < (screen_WIDTH - ball_WIDTH) / 2) {
            x = (short)(x + 5);
        }
    }
}
