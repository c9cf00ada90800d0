/* The library's device on an AVR: cycles from flash in, one line of results each out. */
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <string.h>

#include "firebayes.h"

/* As ROW in test_library.py. */
typedef struct {
    uint8_t frame[FB_DHT11_BYTES], line;
    uint16_t levels[FB_MQS], vref;
    uint8_t events, co_meter, power_on;
} row;

__asm__(".section .progmem.data\nrows: .incbin \"rows.bin\"\n.balign 2\n.text");
extern const uint8_t rows[];

static void put(char letter) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)letter;
}

/* As RESULT in test_library.py. */
static void report(const fb_device *device) {
    const fb_result *result = &device->detector.result;
    const struct {
        uint32_t faults;
        int16_t scores[2], temperature, smoke, co, clean[FB_MQS];
        uint8_t alarm, rule, state, outcome, heater_high;
    } line = {device->faults,
              {result->scores[0], result->scores[1]},
              device->reading.temperature,
              device->reading.smoke,
              device->reading.co,
              {device->clean[FB_MQ2], device->clean[FB_MQ7]},
              result->alarm,
              result->rule,
              fb_device_state(device),
              device->outcome,
              fb_device_heater_high(device)};
    put('=');
    for (const uint8_t *byte = (const void *)&line; byte < (const uint8_t *)(&line + 1); ++byte) {
        put("0123456789abcdef"[*byte >> 4]);
        put("0123456789abcdef"[*byte & 15]);
    }
    put('\n');
}

int main(void) {
    static fb_device device;
    UCSR0B = _BV(TXEN0);
    for (uint16_t index = 0; index < ROWS; ++index) {
        row in;
        memcpy_PF(&in, (uint16_t)rows + (uint32_t)index * sizeof in, sizeof in);
        if (in.power_on) {
            const fb_boot boot = {.memory = device.memory, .vrefint_cal = VREFINT_CAL};
            fb_device_init(&device, &boot);
            device.tables_intact = fb_device_tables_intact();
        }
        fb_raw raw = {.line = in.line, .vref = in.vref, .events = in.events};
        raw.co_meter = in.co_meter;
        raw.own_smoke = FB_MISSING;
        memcpy(raw.frame, in.frame, sizeof raw.frame);
        memcpy(raw.levels, in.levels, sizeof raw.levels);
        fb_device_step(&device, &raw);
        report(&device);
    }
    /* simavr ends at a sleep that no interrupt can end. */
    sleep_enable();
    sleep_cpu();
}
