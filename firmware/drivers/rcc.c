#include "rcc.h"

enum { VOLTAGE_RANGE_1 = 1, TIMES_6 = 2, OVER_3 = 2, MSI_4_MHZ = 6, FROM_HSI = 1, FROM_PLL = 3 };

static void wait_for(const reg *status, uint32_t mask, uint32_t value) {
    while ((*status & mask) != value) {
    }
}

/* ST allows the clock to grow at most fourfold at a time, in steps at least 5 us apart. */
static void pause_between_steps(void) {
    enum { CLOCKS_IN_5_US = 160 };
    for (volatile uint32_t turns = 0; turns < CLOCKS_IN_5_US / 4; ++turns) {
    }
}

static void switch_to(uint32_t source) {
    RCC->CFGR = (RCC->CFGR & ~(3u << RCC_CFGR_SW)) | source << RCC_CFGR_SW;
    wait_for(&RCC->CFGR, 3u << RCC_CFGR_SWS, source << RCC_CFGR_SWS);
    pause_between_steps();
}

void rcc_start_32_mhz(void) {
    rcc_enable(&RCC->APB1ENR, RCC_APB1ENR_PWREN);
    wait_for(&PWR->CSR, BIT(PWR_CSR_VOSF), 0);
    PWR->CR = (PWR->CR & ~(3u << PWR_CR_VOS)) | VOLTAGE_RANGE_1 << PWR_CR_VOS;
    wait_for(&PWR->CSR, BIT(PWR_CSR_VOSF), 0);

    /* The other two bits are ignored unless ACC64 is already set. */
    FLASH->ACR |= BIT(FLASH_ACR_ACC64);
    FLASH->ACR |= BIT(FLASH_ACR_PRFTEN) | BIT(FLASH_ACR_LATENCY);
    wait_for(&FLASH->ACR, BIT(FLASH_ACR_LATENCY), BIT(FLASH_ACR_LATENCY));

    RCC->ICSCR = (RCC->ICSCR & ~(7u << RCC_ICSCR_MSIRANGE)) | MSI_4_MHZ << RCC_ICSCR_MSIRANGE;
    wait_for(&RCC->CR, BIT(RCC_CR_MSIRDY), BIT(RCC_CR_MSIRDY));
    pause_between_steps();
    RCC->CR |= BIT(RCC_CR_HSION);
    wait_for(&RCC->CR, BIT(RCC_CR_HSIRDY), BIT(RCC_CR_HSIRDY));
    switch_to(FROM_HSI);
    RCC->CFGR |= TIMES_6 << RCC_CFGR_PLLMUL | OVER_3 << RCC_CFGR_PLLDIV;
    RCC->CR |= BIT(RCC_CR_PLLON);
    wait_for(&RCC->CR, BIT(RCC_CR_PLLRDY), BIT(RCC_CR_PLLRDY));
    switch_to(FROM_PLL);
}

__attribute__((noinline)) void rcc_enable(reg *enables, uint32_t bit) {
    *enables |= BIT(bit);
    (void)*enables; /* The clock needs two bus cycles to arrive. */
}

uint32_t rcc_take_reset_flags(void) {
    const uint32_t flags = RCC->CSR;
    RCC->CSR = flags | BIT(RCC_CSR_RMVF);
    return flags;
}
