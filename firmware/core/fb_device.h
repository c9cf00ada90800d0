/* The whole alarm from raw counts, one 2 s cycle at a time: warm-up, the heater cycle, sensor
 * faults, calibration and the button. trainer/reference/device.py is its twin. */
#ifndef FB_DEVICE_H
#define FB_DEVICE_H

#include "fb_detector.h"
#include "fb_sensors.h"

/* All that one cycle gets from the hardware. `vref` is 0 if the ADC did not finish. */
typedef struct {
    uint8_t frame[FB_DHT11_BYTES];
    uint8_t line;
    uint16_t levels[FB_MQS];
    uint16_t vref;
    uint16_t pin_levels[FB_MAX_CHANNELS]; /* the material channels that have a pin */
} fb_raw;

/* What the board knows at reset. `clean` is the stored calibration, 0 where there is none. */
typedef struct {
    int32_t clean[FB_MQS];
    uint16_t vrefint_cal;
    bool warm;
} fb_boot;

typedef struct {
    int32_t sum;
    int16_t smooth, least, most;
} fb_spread;

/* Plain data, so that it can outlive a reset. */
typedef struct {
    fb_reading reading; /* what the last cycle gave the detector */
    int16_t humidity;
    uint16_t faults;
    uint8_t outcome; /* FB_OUTCOME_NONE, unless a calibration ended in the last cycle */
    bool calibrated;
    bool tables_intact; /* the caller's to set */
    bool co_ready;
    int8_t phase;
    uint8_t warmup_left;
    uint8_t test_left;
    uint8_t calibration_left;
    uint8_t dht11_streak, adc_streak, mq2_streak;
    uint16_t vrefint_cal;
    fb_weather weather;
    fb_gas gases[FB_MQS];
    fb_sample samples[FB_MQS];
    fb_spread spreads[FB_MQS];
    fb_detector detector;
} fb_device;

void fb_device_init(fb_device *device, const fb_boot *boot);

/* Runs one cycle. `events` holds the FB_EVENT_ bits since the one before. */
void fb_device_step(fb_device *device, const fb_raw *raw, uint8_t events);

/* Whether the MQ-7's heater is to have its full 5 V until the next cycle. */
bool fb_device_heater_high(const fb_device *device);

/* One of FB_STATE_. */
uint8_t fb_device_state(const fb_device *device);

#endif
