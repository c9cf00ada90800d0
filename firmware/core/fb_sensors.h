/* From a DHT11 frame and ADC levels to readings. trainer/reference/sensors.py is its twin. */
#ifndef FB_SENSORS_H
#define FB_SENSORS_H

#include <stdbool.h>
#include <stdint.h>

#include "fb_device_constants.h"

enum { FB_DHT11_BYTES = 5 };

typedef struct {
    int16_t temperature; /* 0.1 C */
    int16_t humidity;    /* 0.1 %RH */
} fb_weather;

/* One MQ in its circuit. Levels are sixteenths of an ADC count at a supply of 3.0 V, and
 * resistances are logarithms in 1/FB_OCTAVE of a doubling. */
typedef struct {
    int32_t supply_level;
    int32_t rail_level;
    int16_t log_load;
    int16_t least_clean;
    int16_t most_clean;
    int16_t risen;
    int16_t dirty;
    int16_t steady;
    int16_t settle;
    int16_t by_temperature[FB_TEMPERATURE_KNOTS];
    int16_t by_humidity[FB_HUMIDITY_KNOTS];
    int16_t gas[FB_GAS_KNOTS];
    int16_t padding;
} fb_curve;

enum { FB_MQ2, FB_MQ7, FB_MQS };

/* Generated from the settings. */
extern const fb_curve fb_curves[FB_MQS];
extern const int16_t fb_log_mantissa[FB_MANTISSA_KNOTS];

/* What is remembered of one MQ. `clean` is its resistance in clean air, or 0 while unknown. */
typedef struct {
    int32_t clean;
    bool risen;
    bool shorted;
} fb_gas;

/* One reading of an MQ. `value` is FB_MISSING unless `wiring` is FB_WIRING_SOUND. */
typedef struct {
    int32_t log_ohms;
    int16_t value;
    uint8_t wiring;
} fb_sample;

/* What a reading of an MQ depends on besides its level. */
typedef struct {
    fb_weather weather;
    uint16_t vref_level;
    uint16_t vrefint_cal;
    bool calibrated;
    bool sounding;
} fb_conditions;

/* Fills `weather` and returns 0, or returns one FB_FAULT_DHT11_ bit and leaves it alone. */
uint16_t fb_dht11_decode(uint8_t line, const uint8_t frame[FB_DHT11_BYTES], fb_weather *weather);

/* Whether a reading of VREFINT is one that a working ADC can give. */
bool fb_adc_works(uint16_t vref_level);

/* `level` as the ADC would give it at 3.0 V. fb_adc_works(vref_level) must hold. */
int32_t fb_adc_scale(uint16_t level, uint16_t vref_level, uint16_t vrefint_cal);

/* Converts one level. The top rail is gas after a rise or during an alarm, and else a short. */
fb_sample fb_gas_read(fb_gas *gas, const fb_curve *curve, uint16_t level,
                      const fb_conditions *conditions);

/* Moves a provisional baseline, only ever towards cleaner air. */
void fb_gas_settle(fb_gas *gas, const fb_curve *curve, const fb_sample *sample);

#endif
