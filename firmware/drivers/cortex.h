/* The Cortex-M3's own registers and instructions, from the ARMv7-M manual. */
#ifndef CORTEX_H
#define CORTEX_H

#include "stm32l1.h"

#define SYST_CSR (*(reg *)0xE000E010u)
#define SYST_RVR (*(reg *)0xE000E014u)
#define SYST_CVR (*(reg *)0xE000E018u)
#define NVIC_ISER ((reg *)0xE000E100u)
#define NVIC_ISPR ((reg *)0xE000E200u)
#define SCB_VTOR (*(reg *)0xE000ED08u)
#define SCB_AIRCR (*(reg *)0xE000ED0Cu)
#define SCB_SCR (*(reg *)0xE000ED10u)

/* All interrupts keep one priority, so none interrupts another. */
static inline void cortex_enable_irq(uint32_t irq) {
    NVIC_ISER[irq / 32] = BIT(irq % 32);
}

static inline void cortex_raise_irq(uint32_t irq) {
    NVIC_ISPR[irq / 32] = BIT(irq % 32);
}

static inline void cortex_start_systick(uint32_t cycles) {
    enum { ENABLE = 1, TICKINT = 2, PROCESSOR_CLOCK = 4 };
    SYST_RVR = cycles - 1;
    SYST_CVR = 0;
    SYST_CSR = ENABLE | TICKINT | PROCESSOR_CLOCK;
}

static inline void cortex_sleep(void) {
    __asm volatile("wfi" ::: "memory");
}

/* Sleeps until an interrupt has called cortex_wake; the others return straight into sleep.
 * Interrupts are masked around the test, so that one which comes just before still ends it. */
static inline void cortex_sleep_until(volatile bool *flag) {
    enum { SLEEPONEXIT = 2 };
    __asm volatile("cpsid i" ::: "memory");
    if (!*flag) {
        SCB_SCR = SLEEPONEXIT;
        __asm volatile("dsb\n wfi" ::: "memory");
    }
    __asm volatile("cpsie i\n isb" ::: "memory");
    SCB_SCR = 0; /* A debugger, too, can end the sleep. */
    *flag = false;
}

static inline void cortex_wake(volatile bool *flag) {
    *flag = true;
    SCB_SCR = 0;
}

static inline _Noreturn void cortex_reset(void) {
    __asm volatile("dsb" ::: "memory");
    SCB_AIRCR = 0x05FA0004u; /* VECTKEY and SYSRESETREQ */
    for (;;) {
    }
}

#endif
