#include "fb_report.h"

#include "fb_button.h"
#include "fb_material_glue.h"
#include "fb_names.h"
#include "fb_panel.h"
#include "fb_port.h"
#include "fb_serial.h"
#include "fb_store.h"

/* A later release may have stored what this one has no name for. */
#define NAME(names, index) ((index) < sizeof(names) / sizeof *(names) ? (names)[index] : "-")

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

static const char *const end_names[] = {
    [FB_END_UNKNOWN] = "unknown",
    [FB_END_OPEN] = "open",
    [FB_END_CLEAN] = "clean",
    [FB_END_BUTTON] = "button",
    [FB_END_NEW_SENSORS] = "new-sensors",
};

/* 2^(log / FB_OCTAVE) to one part in 5,000, by a cubic within the octave. FB_MISSING for none. */
static int ohms_of(int32_t log_ohms) {
    if (log_ohms <= 0 || log_ohms >= 31 * FB_OCTAVE) {
        return FB_MISSING;
    }
    const uint32_t x = (uint32_t)log_ohms % FB_OCTAVE, octaves = (uint32_t)log_ohms / FB_OCTAVE;
    const uint32_t q20 =
        (1u << 20) + x * (729209 + x * (237299 + x * 82068 / FB_OCTAVE) / FB_OCTAVE) / FB_OCTAVE;
    return (int)(q20 << 10 >> (30 - octaves));
}

static void add_ohms(const char *format, const int16_t log_ohms[FB_MQS]) {
    fb_serial_add(format, ohms_of(log_ohms[FB_MQ2]), ohms_of(log_ohms[FB_MQ7]));
}

static void add_evidence(const int16_t scores[2], const uint8_t shares[FB_INPUTS]) {
    fb_serial_add(" score=%d,%d share=%u,%u,%u", scores[0], scores[1], shares[0], shares[1],
                  shares[2]);
}

static void add_condition(const fb_event *event) {
    fb_serial_add(event->faults ? " alarm=%s faults" : " alarm=%s faults=none",
                  fb_alarm_names[event->alarm]);
    const char *format = "=%s";
    for (uint32_t bit = 0; bit < FB_FAULT_KINDS && event->faults >> bit; ++bit) {
        if (event->faults >> bit & 1u) {
            fb_serial_add(format, fb_fault_names[bit]);
            format = ",%s";
        }
    }
    if (event->faults >> FB_FAULT_KINDS) {
        fb_serial_add(format, "unknown");
    }
    if (event->rule) {
        fb_serial_add(" rule=%s", NAME(fb_rule_names, event->rule));
    }
    if (event->remote) {
        fb_serial_add(" remote=%s", fb_alarm_names[event->remote]);
    }
    if (event->drill) {
        fb_serial_add(" drill=on");
    }
}

static void add_raw(const fb_raw *raw) {
    const uint8_t *frame = raw->frame;
    const uint32_t data =
        (uint32_t)frame[0] << 24 | (uint32_t)frame[1] << 16 | (uint32_t)frame[2] << 8 | frame[3];
    fb_serial_add(" raw=%8X%2X,%u,%u,%u,%u,%u", data, frame[4], raw->line, raw->levels[FB_MQ2],
                  raw->levels[FB_MQ7], raw->vref, raw->events);
    if (raw->co_meter || raw->own_smoke != FB_MISSING || raw->board_faults) {
        fb_serial_add(",%u,%d,%u", raw->co_meter, raw->own_smoke, raw->board_faults);
    }
}

_Static_assert(FB_TEMPERATURE_DECIMALS == 1 && FB_HUMIDITY_DECIMALS == 1 &&
                   FB_SMOKE_DECIMALS == 2 && FB_CO_DECIMALS == 1,
               "the formats below have these decimals");

static void begin_status(const char *kind, const fb_event *now, const fb_device *device,
                         fb_scene shown, const fb_raw *raw) {
    const fb_result *result = &device->detector.result;
    const fb_reading *reading = &device->reading;
    uint8_t shares[FB_INPUTS];
    int16_t baselines[FB_INPUTS];
    fb_detector_shares(&device->detector, shares);
    fb_detector_baselines(&device->detector, baselines);
    fb_serial_begin();
    fb_serial_add("%s t=%u temp=%.1r rh=%.1r smoke=%.2r co=%.1r class=%s", kind, now->seconds,
                  reading->temperature, device->humidity, reading->smoke, reading->co,
                  fb_class_names[result->fire_class]);
    add_condition(now);
    add_evidence(result->scores, shares);
    const char *heater = !FB_HAS_CO ? "fixed" : fb_device_heater_high(device) ? "high" : "low";
    fb_serial_add(" state=%s heater=%s led=%s buzzer=%s coscale=%s base=%.1r,%.2r,%.1r",
                  fb_state_names[fb_device_state(device)], heater, fb_panel_led_name(shown.light),
                  fb_panel_buzzer_name(shown.sound), fb_co_scale_names[device->co_scale],
                  baselines[0], baselines[1], baselines[2]);
    add_ohms(" ohms=%r,%r", device->log_ohms);
    add_ohms(" air=%r,%r", device->clean);
    add_raw(raw);
}

void fb_report_live(const fb_event *now, const fb_device *device, fb_scene shown,
                    const fb_raw *raw) {
    begin_status("live", now, device, shown, raw);
    fb_material_glue_report(device, raw);
    fb_serial_end();
}

void fb_report_drill(uint32_t seconds, const fb_state *state, const fb_raw *raw) {
    const fb_result *result = &state->device.detector.result;
    const fb_event now = {seconds, state->device.faults, .alarm = result->alarm & 3u,
                          .rule = result->rule & 15u, .drill = true};
    begin_status("drill", &now, &state->device, state->scene, raw);
    fb_serial_end();
}

static void add_calibration(const fb_device *device) {
    const int16_t *clean = device->memory.calibrated;
    fb_serial_add(" clean=%d,%d", clean[FB_MQ2], clean[FB_MQ7]);
}

void fb_report_identity(const fb_app *app) {
    const fb_identity *identity = &app->identity;
    const fb_device *device = &identity->kept->state.device;
    fb_serial_begin();
    fb_serial_add("id firmware=" FB_VERSION " board=" FB_BOARD_NAME
                  " image=%8X model=%8X settings=%8X chip=%8X tables=%s reset=%s start=%s"
                  " boot=%u t=%u line=%u inbox=%u vrefcal=%u",
                  identity->image_hash, FB_MODEL_HASH, FB_SETTINGS_HASH, identity->chip_hash,
                  device->tables_intact ? "ok" : "bad", reset_names[identity->reset],
                  start_names[app->start], app->now.boot, app->now.seconds, FB_LINE_BYTES,
                  FB_INBOX_BYTES, identity->vrefint_cal);
    add_calibration(device);
    for (uint32_t byte = 0; byte < sizeof device->memory; ++byte) {
        fb_serial_add(byte ? "%2X" : " memory=%2X", ((const uint8_t *)&device->memory)[byte]);
    }
    fb_material_glue_identify();
    fb_serial_end();
}

void fb_report_calibration(const fb_device *device, uint8_t outcome, bool saved) {
    fb_serial_begin();
    fb_serial_add("cal result=%s%s", outcome >= FB_OUTCOME_ALARM || !saved ? "refused reason=" : "",
                  saved ? fb_outcome_names[outcome] : "eeprom");
    add_calibration(device);
    fb_serial_end();
}

void fb_report_event(const fb_event *event) {
    fb_serial_begin();
    fb_serial_add("event boot=%u t=%u reset=%s", event->boot, event->seconds,
                  NAME(reset_names, event->reset));
    add_condition(event);
    fb_serial_end();
}

void fb_report_incident(const fb_incident *incident, const fb_event *end) {
    fb_serial_begin();
    fb_serial_add("incident n=%u boot=%u t=%u", incident->number, incident->start.boot,
                  incident->start.seconds);
    fb_serial_add(incident->clock ? " clock=%u" : " clock=-", incident->clock);
    add_condition(&incident->start);
    add_evidence(incident->scores, incident->shares);
    add_ohms(" air=%r,%r", incident->clean);
    fb_serial_add(" coscale=%s model=%8X heater=%s end=%s",
                  NAME(fb_co_scale_names, incident->co_scale), incident->model,
                  incident->has_co ? "cycled" : "fixed", NAME(end_names, end->end));
    if (end->end > FB_END_OPEN) {
        fb_serial_add(" end_boot=%u end_t=%u hushed=%s", end->boot, end->seconds,
                      end->hushed ? "yes" : "no");
    }
    fb_serial_end();
}

void fb_report_trace(uint16_t incident, const fb_trace *trace) {
    fb_serial_begin();
    fb_serial_add("trace n=%u of=%s t=%d step=%d", incident,
                  trace->baselines ? "baselines" : "readings", trace->first_s, trace->step_s);
    for (int value = 0; value < FB_TRACE_SAMPLES * FB_INPUTS; ++value) {
        fb_serial_add(value ? ",%d" : " is=%d", trace->samples[value]);
    }
    fb_serial_end();
}

void fb_report_pins(void) {
    const volatile uint16_t *counts = fb_panel_counts();
    fb_serial_begin();
    fb_serial_add("pins ticks=%u button=%u", counts[FB_OUTPUTS], fb_button_down());
    for (uint32_t output = 0; FB_OUTPUTS_FITTED >> output; ++output) {
        if (FB_OUTPUTS_FITTED >> output & 1) {
            fb_serial_add(" %s=%u", fb_output_names[output], counts[output]);
        }
    }
    fb_serial_end();
}

void fb_report_probe(void) {
    fb_probe probe = {0};
    fb_port_probe(&probe);
    const fb_range *bits = probe.bits, *counts = probe.counts;
    fb_say("probe ms=%u edges=%u zero=%u,%u one=%u,%u mq2=%u,%u mq7=%u,%u eeprom=%s",
           probe.milliseconds, probe.edges, bits[0].least, bits[0].most, bits[1].least,
           bits[1].most, counts[FB_MQ2].least, counts[FB_MQ2].most, counts[FB_MQ7].least,
           counts[FB_MQ7].most,
           fb_store_faulty()  ? "bad"
           : fb_store_tried() ? "ok"
                              : "-");
}
