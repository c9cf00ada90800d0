#include "fb_app.h"

#include "fb_checksum.h"
#include "fb_events.h"
#include "fb_material_glue.h"
#include "fb_panel.h"
#include "fb_report.h"
#include "fb_store.h"

#define WARM_MARK 0x5741524Du

static uint32_t seal_of(const fb_app *app) {
    return fb_checksum_words(app->kept->words, sizeof app->kept->words / sizeof(uint32_t),
                             app->image_hash);
}

static bool tables_intact(void) {
    return fb_device_tables_intact() && fb_material_glue_intact();
}

static fb_signal signal_of(const fb_state *state) {
    const fb_device *device = &state->device;
    const uint8_t alarm = device->detector.result.alarm;
    if (alarm == FB_ALARM_FIRE) {
        return state->flame ? FB_SIGNAL_FLAME : FB_SIGNAL_SMOLDERING;
    }
    if (alarm == FB_ALARM_CO) {
        return FB_SIGNAL_CO;
    }
    if (device->test_left) {
        return device->test_left > 1 ? FB_SIGNAL_TEST_FIRE : FB_SIGNAL_TEST_CO;
    }
    const bool waiting =
        device->gases.warmup_left || device->calibration.left || device->outcome == FB_OUTCOME_OK;
    /* A calibration under way is the cure for that one fault, so it need not chirp. */
    if (alarm == FB_ALARM_FAULT && !(waiting && device->faults == FB_FAULT_UNCALIBRATED)) {
        return FB_SIGNAL_FAULT;
    }
    return waiting ? FB_SIGNAL_WAIT : FB_SIGNAL_CLEAN;
}

static void show(const fb_state *state) {
    fb_panel_show(signal_of(state), fb_device_state(&state->device) == FB_STATE_HUSHED);
}

static void conclude_calibration(const fb_device *device) {
    bool saved = true;
    if (device->outcome == FB_OUTCOME_OK || device->outcome == FB_OUTCOME_FORGOTTEN) {
        fb_record record = {{0, 0}};
        for (int mq = 0; mq < FB_MQS; ++mq) {
            record.words[mq] = (uint32_t)device->memory.calibrated[mq];
        }
        saved = fb_store_append(FB_STORE_CALIBRATION, &record);
    }
    fb_report_calibration(device, saved);
}

void fb_app_start(fb_app *app, fb_kept *kept, uint32_t image_hash, fb_reset reset,
                  uint16_t vrefint_cal) {
    *app = (fb_app){.kept = kept, .image_hash = image_hash, .reset = reset};
    fb_state *state = &kept->state;
    if (reset == FB_RESET_POWER) {
        kept->warm_mark = 0;
    }
    if (reset != FB_RESET_POWER && kept->seal == seal_of(app)) {
        app->start = FB_START_RESUMED;
        /* Green waits for a reading: a board that resets over and over must not show it. */
        if (signal_of(state) != FB_SIGNAL_CLEAN) {
            show(state);
        }
    } else {
        fb_record stored = {{0, 0}};
        (void)fb_store_read(FB_STORE_CALIBRATION, 0, &stored);
        const fb_boot boot = {
            {.calibrated = {(int16_t)stored.words[FB_MQ2], (int16_t)stored.words[FB_MQ7]}},
            vrefint_cal,
            kept->warm_mark == WARM_MARK};
        app->start = boot.warm ? FB_START_WARM : FB_START_COLD;
        state->logged = 0;
        state->flame = false;
        fb_device_init(&state->device, &boot);
    }
    state->device.tables_intact = tables_intact();
    kept->seal = seal_of(app);
    fb_material_glue_start();
    fb_report_identity(app);
}

void fb_app_cycle(fb_app *app, const fb_raw *raw) {
    fb_state *state = &app->kept->state;
    fb_device *device = &state->device;
    const fb_result *result = &device->detector.result;
    const uint8_t events = app->requests | fb_panel_take_events();
    app->requests = 0;
    if (events & FB_EVENT_TAP) {
        device->tables_intact = tables_intact();
    }

    fb_raw input = *raw;
    input.events = events;
    input.own_smoke = FB_MISSING;
    fb_device_step(device, &input);
    if (result->fire_class != FB_CLASS_NF || result->alarm != FB_ALARM_FIRE) {
        state->flame = result->fire_class == FB_CLASS_OF;
    }
    show(state);
    const uint32_t condition = (uint32_t)device->faults << 8 | result->alarm;
    const bool worth_logging = condition != state->logged || !app->reset_logged;
    state->logged = condition;
    app->kept->seal = seal_of(app);
    app->kept->warm_mark = device->gases.warmup_left ? 0 : WARM_MARK;

    app->seconds = (app->seconds + FB_TICK_S) & INT32_MAX;
    fb_report_live(device, raw, events, app->seconds);
    if (device->outcome != FB_OUTCOME_NONE) {
        conclude_calibration(device);
    }
    /* A reset is logged here and not at boot, so that a boot loop cannot wear the EEPROM out. */
    if (worth_logging) {
        const fb_event event = {app->seconds, (uint16_t)device->faults, result->alarm,
                                (uint8_t)(app->reset_logged ? FB_RESET_NONE : app->reset)};
        fb_events_append(&event);
        app->reset_logged = true;
    }
}
