/* fb_device on a host. Takes a boot, then runner.RAW records; writes a runner.CYCLE for each, and
 * at last the device's memory. */
#include <stdio.h>
#include <string.h>

#include "fb_device.h"

typedef struct {
    uint8_t frame[FB_DHT11_BYTES];
    int32_t line, mq2, mq7, vref, events, co_meter, own_smoke, board_faults;
} raw_record;

typedef struct {
    uint32_t faults;
    int16_t scores[2], temperature, humidity, smoke, co, log_ohms[FB_MQS], clean[FB_MQS];
    uint8_t fire_class, alarm, rule, state, outcome, co_scale, heater_high, padding;
} cycle_record;

static cycle_record cycle_of(const fb_device *device) {
    const fb_result *result = &device->detector.result;
    const fb_reading *reading = &device->reading;
    return (cycle_record){device->faults,
                          {result->scores[0], result->scores[1]},
                          reading->temperature,
                          device->humidity,
                          reading->smoke,
                          reading->co,
                          {device->log_ohms[FB_MQ2], device->log_ohms[FB_MQ7]},
                          {device->clean[FB_MQ2], device->clean[FB_MQ7]},
                          result->fire_class,
                          result->alarm,
                          result->rule,
                          fb_device_state(device),
                          device->outcome,
                          device->co_scale,
                          fb_device_heater_high(device),
                          0};
}

int main(void) {
    static fb_device device;
    fb_boot boot;
    if (!fb_device_tables_intact() || fread(&boot, sizeof boot, 1, stdin) != 1) {
        return 1;
    }
    fb_device_init(&device, &boot);
    for (raw_record in; fread(&in, sizeof in, 1, stdin) == 1;) {
        fb_raw raw = {.line = (uint8_t)in.line,
                      .levels = {(uint16_t)in.mq2, (uint16_t)in.mq7},
                      .vref = (uint16_t)in.vref,
                      .events = (uint8_t)in.events,
                      .co_meter = (uint16_t)in.co_meter,
                      .own_smoke = (int16_t)in.own_smoke,
                      .board_faults = (uint32_t)in.board_faults};
        memcpy(raw.frame, in.frame, sizeof raw.frame);
        fb_device_step(&device, &raw);
        const cycle_record out = cycle_of(&device);
        fwrite(&out, sizeof out, 1, stdout);
    }
    return fwrite(&device.memory, sizeof device.memory, 1, stdout) != 1;
}
