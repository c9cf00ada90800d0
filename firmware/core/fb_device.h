/* The whole alarm from raw counts, one 2 s cycle at a time: warm-up, the heater cycle, sensor
 * faults, calibration and the button. trainer/reference/device.py is its twin. */
#ifndef FB_DEVICE_H
#define FB_DEVICE_H

#include "fb_detector.h"
#include "fb_sensors.h"

/* All of one cycle's input. */
typedef struct {
    uint8_t frame[FB_DHT11_BYTES];
    uint8_t line;            /* FB_LINE_ */
    uint16_t levels[FB_MQS]; /* in 1/FB_OVERSAMPLING of a 12-bit count */
    uint16_t vref;           /* VREFINT's level; 0 if the ADC did not finish */
    uint8_t events;          /* the FB_EVENT_ bits since the cycle before */
    uint16_t co_meter;       /* with FB_EVENT_CALIBRATE_CO: what a meter shows, in ppm */
    int16_t own_smoke;       /* from a further sensor, in 0.01 %/m; FB_MISSING without one */
    uint32_t board_faults;   /* the FB_FAULT_ bits that the caller has found */
    uint16_t pin_levels[FB_MAX_CHANNELS]; /* the material channels that have a pin */
} fb_raw;

/* What must outlive a power cut. All zero is a new board. */
typedef struct {
    int16_t calibrated[FB_MQS]; /* clean air at the calibration, as a log resistance */
    int16_t clean[FB_MQS];      /* clean air of late; 0 is as at the calibration */
    int16_t co_gain;            /* the MQ-7's measured sensitivity; 0 is unknown */
    uint16_t spare;
    uint8_t standing[4]; /* the alarm that stands */
} fb_memory;

/* What the board knows at reset. */
typedef struct {
    fb_memory memory;
    uint16_t vrefint_cal;
    bool warm; /* the gas sensors have kept their power */
} fb_boot;

typedef struct {
    int32_t sum;
    int16_t smooth, least, most;
} fb_spread;

/* Plain data, so that it can outlive a reset. */
typedef struct {
    fb_reading reading; /* what the last cycle gave the detector */
    int16_t humidity;
    uint32_t faults;
    fb_memory memory;         /* the caller stores this when it changes */
    int16_t log_ohms[FB_MQS]; /* as last measured, not compensated; 0 is none */
    int16_t clean[FB_MQS];    /* clean air as followed; 0 is none */
    uint8_t co_scale;         /* FB_CO_SCALE_ */
    uint8_t outcome;          /* FB_OUTCOME_NONE, unless a calibration ended in the last cycle */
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

/* Runs one cycle. */
void fb_device_step(fb_device *device, const fb_raw *raw);

/* Whether the MQ-7's heater is to have its full 5 V until the next cycle. */
bool fb_device_heater_high(const fb_device *device);

/* One of FB_STATE_. */
uint8_t fb_device_state(const fb_device *device);

#endif
