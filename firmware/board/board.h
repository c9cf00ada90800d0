/* The board as a whole: its start, its tick and its resets. */
#ifndef BOARD_H
#define BOARD_H

#include "fb_app.h"

#define BOARD_KEPT __attribute__((section(".noinit")))

/* An interrupt sets this when the main loop has something to do. */
extern volatile bool board_woken;

/* Starts the watchdog, the clocks and every driver, and returns the cause of the reset. */
fb_reset board_start(void);

/* Starts the tick: the panel runs from then on, and the sensors are read every FB_TICK_S. */
void board_run(void);

/* A hash of all that was flashed. */
uint32_t board_image_hash(void);

void board_tick_handler(void);

/* Resets, and leaves a note of why. It takes every fault and every unexpected interrupt. */
_Noreturn void board_fault_handler(void);

#endif
