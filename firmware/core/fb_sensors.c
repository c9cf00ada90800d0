#include "fb_sensors.h"

#include "fb_detector.h"

static int32_t smaller(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static int32_t interpolate(const int16_t *table, int32_t knots, int32_t step, int32_t offset) {
    offset = smaller(larger(offset, 0), step * (knots - 1));
    const int32_t index = smaller(offset / step, knots - 2);
    return table[index] + (table[index + 1] - table[index]) * (offset - index * step) / step;
}

#define LOOK_UP(table, GRID, at)                                                                   \
    interpolate(table, FB_##GRID##_KNOTS, FB_##GRID##_STEP, (at) - FB_##GRID##_FIRST)

/* `value` is positive and below 2^21. */
static int32_t log_of(int32_t value) {
    const int32_t octaves = 31 - __builtin_clz((uint32_t)value);
    const int32_t mantissa = (value << FB_MANTISSA_BITS) >> octaves;
    return octaves * FB_OCTAVE + LOOK_UP(fb_log_mantissa, MANTISSA, mantissa);
}

uint16_t fb_dht11_decode(uint8_t line, const uint8_t frame[FB_DHT11_BYTES], fb_weather *weather) {
    if (line != FB_LINE_FRAME) {
        return line == FB_LINE_STUCK_LOW ? FB_FAULT_DHT11_STUCK : FB_FAULT_DHT11_ABSENT;
    }
    const int32_t sum = frame[0] + frame[1] + frame[2] + frame[3];
    if ((sum & 0xFF) != frame[4]) {
        return FB_FAULT_DHT11_CHECKSUM;
    }
    if (sum == 0) {
        return FB_FAULT_DHT11_ZEROS;
    }
    const int32_t size = frame[2] * 10 + smaller(frame[3] & 0x7F, 9);
    weather->temperature =
        (int16_t)((frame[3] & 0x80) ? larger(-size, FB_COLDEST) : smaller(size, FB_HOTTEST));
    weather->humidity = (int16_t)smaller(frame[0] * 10 + smaller(frame[1], 9), FB_WETTEST);
    return 0;
}

bool fb_adc_works(uint16_t vref_level) {
    return vref_level >= FB_LEAST_VREF_LEVEL && vref_level <= FB_MOST_VREF_LEVEL;
}

int32_t fb_adc_scale(uint16_t level, uint16_t vref_level, uint16_t vrefint_cal) {
    if (vrefint_cal < FB_LEAST_VREFINT_CAL || vrefint_cal > FB_MOST_VREFINT_CAL) {
        vrefint_cal = FB_NOMINAL_VREFINT_CAL;
    }
    return level * vrefint_cal * FB_OVERSAMPLING / vref_level;
}

fb_sample fb_gas_read(fb_gas *gas, const fb_curve *curve, uint16_t level,
                      const fb_conditions *conditions) {
    int32_t scaled = fb_adc_scale(level, conditions->vref_level, conditions->vrefint_cal);
    const bool at_rail = level >= FB_CLIPPED_LEVEL || scaled >= curve->rail_level;
    scaled = at_rail ? curve->rail_level : larger(scaled, 1);
    const int32_t log_ohms =
        curve->log_load + log_of(curve->supply_level - scaled) - log_of(scaled) -
        LOOK_UP(curve->by_temperature, TEMPERATURE, conditions->weather.temperature) -
        LOOK_UP(curve->by_humidity, HUMIDITY, conditions->weather.humidity);
    const int32_t value = gas->clean ? LOOK_UP(curve->gas, GAS, gas->clean - log_ohms) : 0;
    gas->shorted = at_rail && (gas->shorted || !(gas->risen || conditions->sounding));
    gas->risen = !gas->shorted && (at_rail || value >= curve->risen);
    if (gas->shorted) {
        return (fb_sample){0, FB_MISSING, FB_WIRING_SHORT};
    }
    if (log_ohms > (conditions->calibrated ? gas->clean - FB_GAS_FIRST : curve->most_clean)) {
        return (fb_sample){0, FB_MISSING, FB_WIRING_OPEN};
    }
    return (fb_sample){log_ohms, (int16_t)value, FB_WIRING_SOUND};
}

void fb_gas_settle(fb_gas *gas, const fb_curve *curve, const fb_sample *sample) {
    if (sample->value == FB_MISSING) {
        return;
    }
    if (!gas->clean) {
        gas->clean = sample->log_ohms;
    } else if (sample->log_ohms > gas->clean) {
        gas->clean += smaller(sample->log_ohms - gas->clean, curve->settle);
    }
}
