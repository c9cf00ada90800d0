/* Uses the chip as vendors' libraries and users' hooks do, and the alarm's drivers do not.
 * It prints name=value lines. Registers are spelled out, so that it shares no header with them. */
#include <stdint.h>

#define REG(address) (*(volatile uint32_t *)(address))
#define PERIPHERAL_BIT(address, bit) REG(0x42000000u + ((address) - 0x40000000u) * 32 + (bit) * 4)
#define RAM_BIT(address, bit) REG(0x22000000u + ((address) - 0x20000000u) * 32 + (bit) * 4)

enum { RCC = 0x40023800, PWR = 0x40007000, FLASH = 0x40023C00, GPIOA = 0x40020000 };
enum { USART1 = 0x40013800, ADC = 0x40012400, TIM2 = 0x40000000, EEPROM = 0x08080000 };
enum { TXE = 1 << 7, TC = 1 << 6, ADONS = 1 << 6, EOC = 1 << 1, SWSTART = 1 << 30 };

static void put(char letter) {
    while (!(REG(USART1) & TXE)) {
    }
    REG(USART1 + 0x04) = (uint8_t)letter;
}

static void put_number(uint32_t value) {
    if (value >= 10) {
        put_number(value / 10);
    }
    put((char)('0' + value % 10));
}

static void say(const char *name, uint32_t value) {
    while (*name) {
        put(*name++);
    }
    put('=');
    put_number(value);
    put('\n');
}

static void await(uint32_t address, uint32_t bits) {
    while ((REG(address) & bits) != bits) {
    }
}

static void pause(void) {
    for (volatile int turn = 0; turn < 100; ++turn) {
    }
}

static uint32_t microseconds(void) {
    return REG(TIM2 + 0x24);
}

static void start_on_hsi(void) {
    REG(RCC + 0x24) = 1u << 28 | 1u;      /* PWR, TIM2 */
    REG(RCC + 0x20) = 1u << 14 | 1u << 9; /* USART1, ADC */
    PERIPHERAL_BIT(RCC + 0x1C, 0) = 1;    /* GPIOA */
    REG(PWR) = 1u << 11;                  /* range 1 */
    PERIPHERAL_BIT(RCC, 0) = 1;           /* HSION */
    await(RCC, 2);
#ifndef HASTY
    REG(RCC + 0x04) = 6u << 13; /* MSI at 4.2 MHz */
    pause();
#endif
    REG(RCC + 0x08) = 1;
    await(RCC + 0x08, 4);
    REG(GPIOA + 0x24) = 7u << 4;
    REG(GPIOA) = 2u << 18 | 3u << 8 | 3u << 10; /* PA9 sends, PA4 and PA5 are analog */
    REG(USART1 + 0x08) = 139;
    REG(USART1 + 0x0C) = 1u << 13 | 1u << 3;
    REG(TIM2 + 0x28) = 15;
    REG(TIM2 + 0x14) = 1;
    REG(TIM2) = 1;
}

static void time_two_bytes(void) {
    await(USART1, TC);
    const uint32_t start = microseconds();
    put('\n');
    put('\n');
    const uint32_t flags = REG(USART1) & (TXE | TC);
    await(USART1, TC);
    say("two_bytes_us", microseconds() - start);
    say("flags_while_full", flags);
}

/* The ADC stays on, which ST allows as long as no conversion is under way. */
static uint32_t convert(uint32_t channel) {
    REG(ADC + 0x40) = channel;
    REG(ADC + 0x14) = 7u << 3 * channel;
    REG(ADC + 0x08) |= SWSTART;
#ifdef HASTY
    REG(ADC + 0x14) = 0;
#endif
    await(ADC, EOC);
    return REG(ADC + 0x58);
}

static uint32_t time_a_write(uint32_t value) {
    const uint32_t start = microseconds();
    REG(EEPROM) = value;
    while (REG(FLASH + 0x18) & 1) {
    }
    return microseconds() - start;
}

static void rest(void) {
    for (;;) {
        __asm__("wfi");
    }
}

static void faulted(void) {
    say("faulted", 1);
    rest();
}

void start(void) {
    start_on_hsi();
    REG(0x20000000u) = 1;
    RAM_BIT(0x20000000u, 9) = 1;
    say("ram_bits", REG(0x20000000u));
    time_two_bytes();
    REG(ADC + 0x08) = 1;
    await(ADC, ADONS);
    say("pa4", convert(4));
    say("pa5", convert(5));
    REG(FLASH + 0x0C) = 0x89ABCDEF;
    REG(FLASH + 0x0C) = 0x02030405;
    say("write_us", time_a_write(1));
    say("rewrite_us", time_a_write(2));
    REG(0x20000000u - 4) = 0;
    pause();
    rest();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {0x20002000u, start, faulted, faulted};
