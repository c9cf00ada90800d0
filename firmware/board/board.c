#include "board.h"

#include "adc.h"
#include "cortex.h"
#include "dht11.h"
#include "fb_checksum.h"
#include "fb_panel.h"
#include "gpio.h"
#include "heater.h"
#include "iwdg.h"
#include "rcc.h"
#include "sections.h"
#include "usart.h"

#define FAULT_MARK 0xFA017ED5u

volatile bool board_woken;

static BOARD_KEPT volatile uint32_t fault_mark;

static fb_reset take_reset_cause(void) {
    const uint32_t flags = rcc_take_reset_flags();
    const bool faulted = fault_mark == FAULT_MARK;
    fault_mark = 0;
    /* Every reset also pulls the pin, so its flag says nothing while another is set. */
    if (flags & BIT(RCC_CSR_PORRSTF)) {
        return FB_RESET_POWER;
    }
    if (flags & BIT(RCC_CSR_IWDGRSTF)) {
        return FB_RESET_WATCHDOG;
    }
    if (flags & BIT(RCC_CSR_SFTRSTF)) {
        return faulted ? FB_RESET_HARD_FAULT : FB_RESET_SOFTWARE;
    }
    return FB_RESET_PIN;
}

fb_reset board_start(void) {
    iwdg_start();
    rcc_start_32_mhz();
    gpio_configure(FB_PIN_GREEN, GPIO_OUTPUT);
    gpio_configure(FB_PIN_YELLOW, GPIO_OUTPUT);
    gpio_configure(FB_PIN_RED, GPIO_OUTPUT);
    gpio_configure(FB_PIN_BUZZER, GPIO_OUTPUT);
    gpio_configure(FB_PIN_BUTTON, GPIO_INPUT | GPIO_PULL_UP);
    usart_start();
    dht11_start();
    adc_start();
    heater_start();
    return take_reset_cause();
}

void board_run(void) {
    cortex_start_systick(FB_CLOCK_HZ / FB_PANEL_TICKS_PER_S);
}

uint32_t board_image_hash(void) {
    return fb_checksum_words(image_start, section_words(image_start, data_load), 0);
}

void board_tick_handler(void) {
    static uint32_t ticks, outputs_before;
    const uint32_t outputs = fb_panel_tick(!gpio_read(FB_PIN_BUTTON));
    if (outputs != outputs_before) {
        outputs_before = outputs;
        gpio_write(FB_PIN_GREEN, outputs & FB_PANEL_GREEN);
        gpio_write(FB_PIN_YELLOW, outputs & FB_PANEL_YELLOW);
        gpio_write(FB_PIN_RED, outputs & FB_PANEL_RED);
        gpio_write(FB_PIN_BUZZER, outputs & FB_PANEL_BUZZER);
    }
    if (++ticks == FB_TICK_S * FB_PANEL_TICKS_PER_S) {
        ticks = 0;
        /* The ADC is done within the DHT11's start pulse, so it cannot delay an edge. */
        dht11_request();
        adc_request();
    }
}

void board_fault_handler(void) {
    fault_mark = FAULT_MARK;
    cortex_reset();
}
