/* Clocks, and the cause of the last reset. */
#ifndef RCC_H
#define RCC_H

#include "stm32l1.h"

/* Goes from 2.1 MHz by 4.2 and 16 to 32 MHz on all buses. If it fails, the watchdog resets. */
void rcc_start_32_mhz(void);

/* Sets `bit` in an enable register; the peripheral is usable on return. */
void rcc_enable(reg *enables, uint32_t bit);

/* Returns RCC_CSR, and clears its reset flags for the next time. */
uint32_t rcc_take_reset_flags(void);

#endif
