/* The independent watchdog. It resets 4.7 to 10 s after the last feed, as its clock may be. */
#ifndef IWDG_H
#define IWDG_H

#include "stm32l1.h"

static inline void iwdg_feed(void) {
    IWDG->KR = 0xAAAA;
}

static inline void iwdg_start(void) {
    enum { START = 0xCCCC, UNLOCK = 0x5555, OVER_64 = 4 };
    IWDG->KR = START;
    IWDG->KR = UNLOCK;
    IWDG->PR = OVER_64; /* RLR stays at its largest. */
    while (IWDG->SR) {
    }
    iwdg_feed();
}

#endif
