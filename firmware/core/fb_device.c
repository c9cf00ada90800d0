#include "fb_device.h"

enum { MQS_IN_USE = 1 + FB_HAS_CO };

static const fb_sample no_sample = {0, FB_MISSING, FB_WIRING_SOUND};

static bool sounding(const fb_device *device) {
    const uint8_t alarm = device->detector.result.alarm;
    return alarm == FB_ALARM_FIRE || alarm == FB_ALARM_CO;
}

static void count_down(uint8_t *ticks) {
    if (*ticks) {
        --*ticks;
    }
}

/* A fault counts once the same sensor has failed FB_FAULT_TICKS times in a row. */
static uint32_t confirm(uint8_t *streak, uint32_t fault) {
    if (!fault) {
        *streak = 0;
    } else if (*streak < FB_FAULT_TICKS) {
        ++*streak;
    }
    return *streak == FB_FAULT_TICKS ? fault : 0;
}

static void adopt(fb_device *device, const int32_t clean[FB_MQS]) {
    device->memory.calibrated[FB_MQ2] = (int16_t)clean[FB_MQ2];
    device->memory.calibrated[FB_MQ7] = (int16_t)clean[FB_MQ7];
    device->calibrated = clean[FB_MQ2] != 0;
    device->gases[FB_MQ2].clean = clean[FB_MQ2];
    device->gases[FB_MQ7].clean = clean[FB_MQ7];
    if (device->samples[FB_MQ7].value != FB_MISSING) {
        device->samples[FB_MQ7].value = 0;
    }
    fb_detector_rebase(&device->detector);
}

static void obey(fb_device *device, uint8_t events) {
    if (events & FB_EVENT_FORGET) {
        const int32_t unknown[FB_MQS] = {0, 0};
        adopt(device, unknown);
        device->calibration_left = 0;
        device->outcome = FB_OUTCOME_FORGOTTEN;
        return;
    }
    if (sounding(device) && (events & (FB_EVENT_TAP | FB_EVENT_LONG_PRESS))) {
        fb_detector_hush(&device->detector);
        events &= FB_EVENT_CALIBRATE;
    }
    if (events & FB_EVENT_TAP) {
        device->test_left = FB_TEST_TICKS;
    }
    if ((events & (FB_EVENT_LONG_PRESS | FB_EVENT_CALIBRATE)) && !device->calibration_left) {
        device->calibration_left = FB_CALIBRATION_TICKS;
        device->spreads[FB_MQ2] = device->spreads[FB_MQ7] = (fb_spread){0, 0, INT16_MAX, 0};
    }
}

static uint32_t read_weather(fb_device *device, const fb_raw *raw) {
    fb_weather weather;
    const uint16_t fault = fb_dht11_decode(raw->line, raw->frame, &weather);
    device->reading.temperature = device->humidity = FB_MISSING;
    /* A frame holds the previous measurement, and the first one after power-on has none. */
    if (!fault && device->warmup_left != FB_WARMUP_TICKS) {
        device->weather = weather;
        device->reading.temperature = weather.temperature;
        device->humidity = weather.humidity;
    }
    return confirm(&device->dht11_streak, fault);
}

static fb_sample read_gas(fb_device *device, const fb_raw *raw, int mq) {
    const fb_conditions conditions = {device->weather, raw->vref, device->vrefint_cal,
                                      device->calibrated, sounding(device)};
    return fb_gas_read(&device->gases[mq], &fb_curves[mq], raw->levels[mq], &conditions);
}

static uint32_t read_gases(fb_device *device, const fb_raw *raw) {
    fb_sample *smoke = &device->samples[FB_MQ2];
    fb_sample *co = &device->samples[FB_MQ7];
    const bool adc_works = fb_adc_works(raw->vref);
    const bool heater_was_low = !fb_device_heater_high(device);
    const bool co_due = ++device->phase == FB_HEATER_CYCLE_TICKS;
    if (co_due) {
        device->phase = 0;
    }
    *smoke = adc_works ? read_gas(device, raw, FB_MQ2) : no_sample;
    if (FB_HAS_CO && heater_was_low) {
        /* Earlier samples of the low phase only show whether the output rose to the rail. */
        const fb_sample sample = adc_works ? read_gas(device, raw, FB_MQ7) : *co;
        if (co_due) {
            *co = sample;
            device->co_ready = true;
        }
    }
    uint32_t faults = confirm(&device->adc_streak, adc_works ? 0 : FB_FAULT_ADC);
    if (faults) {
        *co = no_sample;
    }
    if (device->warmup_left) {
        return faults;
    }
    if (!device->calibrated) {
        fb_gas_settle(&device->gases[FB_MQ2], &fb_curves[FB_MQ2], smoke);
        if (co_due) {
            fb_gas_settle(&device->gases[FB_MQ7], &fb_curves[FB_MQ7], co);
        }
    }
    device->reading.smoke = smoke->value;
    device->reading.co = co->value;
    faults |= confirm(&device->mq2_streak, (uint32_t)smoke->wiring * FB_FAULT_MQ2_OPEN);
    return faults | (uint32_t)co->wiring * FB_FAULT_MQ7_OPEN;
}

static uint8_t finish_calibration(fb_device *device) {
    int32_t clean[FB_MQS] = {0, 0};
    for (int mq = 0; mq < MQS_IN_USE; ++mq) {
        const fb_spread *spread = &device->spreads[mq];
        clean[mq] = spread->sum / FB_CALIBRATION_TICKS;
        if (spread->most - spread->least > fb_curves[mq].steady) {
            return FB_OUTCOME_UNSTEADY;
        }
        if (clean[mq] < fb_curves[mq].least_clean || clean[mq] > fb_curves[mq].most_clean) {
            return FB_OUTCOME_IMPLAUSIBLE;
        }
    }
    adopt(device, clean);
    return FB_OUTCOME_OK;
}

static uint8_t calibrate(fb_device *device) {
    if (sounding(device)) {
        return FB_OUTCOME_ALARM;
    }
    if (device->faults & ~FB_FAULT_UNCALIBRATED) {
        return FB_OUTCOME_FAULT;
    }
    bool dirty = device->detector.result.suspect;
    bool missing = false;
    for (int mq = 0; mq < MQS_IN_USE; ++mq) {
        dirty = dirty || device->samples[mq].value >= fb_curves[mq].dirty;
        missing = missing || device->samples[mq].value == FB_MISSING;
    }
    if (dirty || missing) {
        return dirty ? FB_OUTCOME_DIRTY : FB_OUTCOME_NONE;
    }
    for (int mq = 0; mq < MQS_IN_USE; ++mq) {
        fb_spread *spread = &device->spreads[mq];
        const int32_t log_ohms = device->samples[mq].log_ohms;
        /* Noise is no unsteady air. The MQ-7 has too few readings to smooth. */
        const int shift = spread->sum && mq == FB_MQ2 ? FB_STEADY_SHIFT : 0;
        spread->sum += log_ohms;
        spread->smooth = (int16_t)(spread->smooth + ((log_ohms - spread->smooth) >> shift));
        spread->least = spread->smooth < spread->least ? spread->smooth : spread->least;
        spread->most = spread->smooth > spread->most ? spread->smooth : spread->most;
    }
    return --device->calibration_left ? FB_OUTCOME_NONE : finish_calibration(device);
}

void fb_device_init(fb_device *device, const fb_boot *boot) {
    *device = (fb_device){0};
    device->reading = (fb_reading){FB_MISSING, FB_MISSING, FB_MISSING, 0};
    device->humidity = FB_MISSING;
    device->memory = boot->memory;
    device->vrefint_cal = boot->vrefint_cal;
    device->weather = (fb_weather){FB_USUAL_TEMPERATURE, FB_USUAL_HUMIDITY};
    device->samples[FB_MQ2] = device->samples[FB_MQ7] = no_sample;
    if (!boot->warm) {
        device->warmup_left = FB_WARMUP_TICKS;
        /* The first high phase is longer, so that the first CO reading ends the warm-up. */
        device->phase = FB_HEATER_CYCLE_TICKS - FB_WARMUP_TICKS;
    }
    fb_detector_init(&device->detector, FB_CEILING);
    if (boot->memory.calibrated[FB_MQ2] && (boot->memory.calibrated[FB_MQ7] || !FB_HAS_CO)) {
        device->calibrated = true;
        device->gases[FB_MQ2].clean = boot->memory.calibrated[FB_MQ2];
        device->gases[FB_MQ7].clean = boot->memory.calibrated[FB_MQ7];
    }
}

void fb_device_step(fb_device *device, const fb_raw *raw) {
    device->outcome = FB_OUTCOME_NONE;
    count_down(&device->test_left);
    obey(device, raw->events);
    uint32_t faults = read_weather(device, raw) | raw->board_faults;
    count_down(&device->warmup_left);
    faults |= read_gases(device, raw);
    if (!device->calibrated && !device->warmup_left) {
        faults |= FB_FAULT_UNCALIBRATED;
    }
    if (!device->tables_intact) {
        faults |= FB_FAULT_TABLES;
    }
    device->faults = faults;
    device->reading.flags =
        (uint8_t)((device->warmup_left ? FB_SMOKE_OFF : 0) | (device->co_ready ? 0 : FB_CO_OFF) |
                  (faults ? FB_DEVICE_FAULT : 0));
    fb_detector_step(&device->detector, &device->reading);
    const bool ready = !device->warmup_left && (device->co_ready || !FB_HAS_CO);
    if (device->calibration_left && ready) {
        device->outcome = calibrate(device);
        if (device->outcome != FB_OUTCOME_NONE) {
            device->calibration_left = 0;
        }
    }
}

bool fb_device_heater_high(const fb_device *device) {
    return device->phase < FB_HEATER_HIGH_TICKS;
}

uint8_t fb_device_state(const fb_device *device) {
    if (sounding(device)) {
        return device->detector.result.hushed ? FB_STATE_HUSHED : FB_STATE_READY;
    }
    if (device->test_left) {
        return FB_STATE_TEST;
    }
    if (device->warmup_left) {
        return FB_STATE_WARMUP;
    }
    return device->calibration_left ? FB_STATE_CALIBRATING : FB_STATE_READY;
}
