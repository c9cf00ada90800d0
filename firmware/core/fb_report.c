#include "fb_report.h"

#include "fb_material_glue.h"
#include "fb_names.h"
#include "fb_panel.h"
#include "fb_serial.h"

static const char *const reset_names[] = {
    [FB_RESET_NONE] = "-",
    [FB_RESET_POWER] = "power",
    [FB_RESET_PIN] = "pin",
    [FB_RESET_WATCHDOG] = "watchdog",
    [FB_RESET_SOFTWARE] = "software",
    [FB_RESET_HARD_FAULT] = "hard-fault",
};

static const char *const start_names[] = {
    [FB_START_COLD] = "cold",
    [FB_START_WARM] = "warm",
    [FB_START_RESUMED] = "resumed",
};

static void put_word(const char *key, const char *word) {
    fb_serial_text(key);
    fb_serial_text(word);
}

static void put_reading(const char *key, int16_t value, uint32_t decimals) {
    if (value == FB_MISSING) {
        put_word(key, "-");
    } else {
        fb_serial_number(key, value, decimals);
    }
}

static void put_faults(uint32_t faults) {
    const char *prefix = " faults=";
    if (!faults) {
        put_word(prefix, "none");
    }
    for (uint32_t bit = 0; bit < FB_FAULT_KINDS && faults >> bit; ++bit) {
        if (faults >> bit & 1u) {
            put_word(prefix, fb_fault_names[bit]);
            prefix = ",";
        }
    }
}

static void put_calibration(const fb_device *device) {
    fb_serial_number(" clean=", device->memory.calibrated[FB_MQ2], 0);
    fb_serial_number(",", device->memory.calibrated[FB_MQ7], 0);
}

static void put_raw(const fb_raw *raw, uint8_t events) {
    const uint8_t *frame = raw->frame;
    fb_serial_hex(" raw=", (uint32_t)frame[0] << 8 | frame[1], 4);
    fb_serial_hex("", (uint32_t)frame[2] << 16 | (uint32_t)frame[3] << 8 | frame[4], 6);
    fb_serial_number(",", raw->line, 0);
    fb_serial_number(",", raw->levels[FB_MQ2], 0);
    fb_serial_number(",", raw->levels[FB_MQ7], 0);
    fb_serial_number(",", raw->vref, 0);
    fb_serial_number(",", events, 0);
}

void fb_report_identity(const fb_app *app) {
    const fb_device *device = &app->kept->state.device;
    fb_serial_begin("id firmware=" FB_VERSION " board=" FB_BOARD_NAME);
    fb_serial_hex(" model=", FB_MODEL_HASH, 8);
    fb_serial_hex(" settings=", FB_SETTINGS_HASH, 8);
    put_word(" tables=", device->tables_intact ? "ok" : "bad");
    put_word(" reset=", reset_names[app->reset]);
    put_word(" start=", start_names[app->start]);
    fb_serial_number(" vrefcal=", device->gases.vrefint_cal, 0);
    put_calibration(device);
    fb_material_glue_identify();
    fb_serial_end();
}

void fb_report_live(const fb_device *device, const fb_raw *raw, uint8_t events, uint32_t seconds) {
    const fb_result *result = &device->detector.result;
    uint8_t shares[FB_INPUTS];
    fb_detector_shares(&device->detector, shares);
    fb_serial_begin("live");
    fb_serial_number(" t=", (int32_t)seconds, 0);
    put_reading(" temp=", device->reading.temperature, 1);
    put_reading(" rh=", device->humidity, 1);
    put_reading(" smoke=", device->reading.smoke, 2);
    put_reading(" co=", device->reading.co, 1);
    put_word(" class=", fb_class_names[result->fire_class]);
    put_word(" alarm=", fb_alarm_names[result->alarm]);
    fb_serial_number(" score=", result->scores[0], 0);
    fb_serial_number(",", result->scores[1], 0);
    for (int input = 0; input < FB_INPUTS; ++input) {
        fb_serial_number(input ? "," : " share=", shares[input], 0);
    }
    put_word(" state=", fb_state_names[fb_device_state(device)]);
    put_word(" heater=", !FB_HAS_CO ? "fixed" : fb_device_heater_high(device) ? "high" : "low");
    put_word(" led=", fb_panel_led_name());
    put_word(" buzzer=", fb_panel_buzzer_name());
    put_faults(device->faults);
    put_raw(raw, events);
    fb_material_glue_report(device, raw);
    fb_serial_end();
}

void fb_report_calibration(const fb_device *device, bool saved) {
    fb_serial_begin("cal result=");
    if (device->outcome >= FB_OUTCOME_ALARM || !saved) {
        fb_serial_text("refused reason=");
    }
    fb_serial_text(saved ? fb_outcome_names[device->outcome] : "eeprom");
    put_calibration(device);
    fb_serial_end();
}

void fb_report_event(const fb_event *event) {
    fb_serial_begin("event");
    fb_serial_number(" t=", (int32_t)event->seconds, 0);
    put_word(" reset=", reset_names[event->reset]);
    put_word(" alarm=", fb_alarm_names[event->alarm]);
    put_faults(event->faults);
    fb_serial_end();
}
