#include "fb_commands.h"

#include <stddef.h>

#include "fb_material_glue.h"
#include "fb_report.h"
#include "fb_serial.h"
#include "fb_store.h"

enum { ROW_NUMBERS = 1 + FB_INPUTS };

static fb_detector injected;
static bool injecting;
static uint32_t events_to_list;

static void reply(const char *text) {
    fb_serial_begin(text);
    fb_serial_end();
}

/* What follows `word` in `text`, or NULL if it does not start so. */
static const char *after(const char *text, const char *word) {
    for (; *word; ++word, ++text) {
        if (*text != *word) {
            return NULL;
        }
    }
    return text;
}

static bool is(const char *text, const char *word) {
    const char *rest = after(text, word);
    return rest && !*rest;
}

/* Reads integers joined by commas. Returns how many, or 0 if they are malformed or too many. */
static size_t read_numbers(const char *text, int32_t *numbers, size_t room) {
    for (size_t count = 0; count < room; ++text) {
        const bool negative = *text == '-';
        const char *const first = text + negative;
        uint32_t size = 0;
        for (text = first; *text >= '0' && *text <= '9' && size <= INT32_MAX / 10; ++text) {
            size = size * 10 + (uint32_t)(*text - '0');
        }
        if (text == first || size > (uint32_t)INT32_MAX + negative) {
            return 0;
        }
        numbers[count++] = (int32_t)(negative ? 0u - size : size);
        if (*text != ',') {
            return *text ? 0 : count;
        }
    }
    return 0;
}

/* The bound on ticks keeps the work for one line far below a cycle. */
static bool rows_valid(const int32_t *numbers, size_t count) {
    int32_t ticks = 0;
    for (size_t index = 0; index < count; ++index) {
        const bool is_ticks = index % ROW_NUMBERS == 0;
        if (numbers[index] < (is_ticks ? 0 : INT16_MIN) || numbers[index] > INT16_MAX) {
            return false;
        }
        ticks += is_ticks ? numbers[index] : 0;
    }
    return count && count % ROW_NUMBERS == 0 && ticks <= FB_MAX_GAP_TICKS;
}

static bool inject_rows(const char *text) {
    int32_t numbers[FB_ROWS_PER_LINE * ROW_NUMBERS];
    const size_t count = read_numbers(text, numbers, sizeof numbers / sizeof numbers[0]);
    if (!rows_valid(numbers, count)) {
        return false;
    }
    fb_serial_begin("rows");
    for (const int32_t *row = numbers; row != numbers + count; row += ROW_NUMBERS) {
        const fb_reading reading = {(int16_t)row[1], (int16_t)row[2], (int16_t)row[3], 0};
        fb_detector_feed(&injected, &reading, (uint16_t)row[0]);
        fb_serial_number(row == numbers ? " is=" : ",", injected.result.fire_class, 0);
        fb_serial_number(",", injected.result.alarm, 0);
        fb_serial_number(",", injected.result.scores[0], 0);
        fb_serial_number(",", injected.result.scores[1], 0);
    }
    fb_serial_end();
    return true;
}

#ifdef FB_WITH_MATERIAL
static bool inject_odour(const char *text) {
    int32_t values[FB_CHANNELS];
    if (read_numbers(text, values, FB_CHANNELS) != FB_CHANNELS) {
        return false;
    }
    fb_material_glue_inject(values);
    return true;
}
#endif

static bool inject(const char *text) {
    const char *numbers = after(text, "rows ");
    if (numbers) {
        return inject_rows(numbers);
    }
#ifdef FB_WITH_MATERIAL
    numbers = after(text, "odour ");
    if (numbers) {
        return inject_odour(numbers);
    }
#endif
    return false;
}

static void obey(fb_app *app, const char *text, bool checked) {
    if (is(text, "id")) {
        fb_report_identity(app);
    } else if (is(text, "log")) {
        events_to_list = FB_STORE_EVENT_SLOTS;
    } else if (is(text, "calibrate")) {
        app->requests |= FB_EVENT_CALIBRATE;
        reply("cal result=started");
    } else if (checked && is(text, "forget")) {
        app->requests |= FB_EVENT_FORGET;
    } else if (checked && is(text, "fresh")) {
        fb_detector_init(&injected, FB_CEILING);
        fb_material_glue_fresh();
        injecting = true;
        reply("fresh");
    } else if (!(checked && injecting && inject(text))) {
        reply("error reason=command");
    }
}

static void list_next_event(void) {
    fb_event event;
    if (fb_events_read(--events_to_list, &event)) {
        fb_report_event(&event);
    }
    if (!events_to_list) {
        reply("log");
    }
}

bool fb_commands_serve(fb_app *app) {
    /* One reply at a time leaves the live line its room in the send buffer. */
    if (!fb_serial_idle()) {
        return false;
    }
    if (events_to_list) {
        list_next_event();
        return true;
    }
    const char *text = "";
    const fb_received received = fb_serial_take(&text);
    if (received == FB_RECEIVED_PLAIN || received == FB_RECEIVED_CHECKED) {
        obey(app, text, received == FB_RECEIVED_CHECKED);
    } else if (received != FB_RECEIVED_NOTHING) {
        reply(received == FB_RECEIVED_DAMAGED ? "error reason=checksum" : "error reason=length");
    }
    return received != FB_RECEIVED_NOTHING;
}
