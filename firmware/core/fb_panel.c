#include "fb_panel.h"

#include "fb_interconnect.h"
#include "fb_port.h"

enum { GREEN = FB_OUTPUT_GREEN, YELLOW = FB_OUTPUT_YELLOW, RED = FB_OUTPUT_RED };
enum { OFF, STEADY, SLOW_BLINK, DOUBLE_FLASH, CHIRP, QUICK_CHIRPS, TEMPORAL_3, TEMPORAL_4 };

/* In every `period` ticks, `pulses` times on and off for `width` ticks each. */
static const struct {
    uint16_t period;
    uint8_t pulses, width;
    const char *name;
} rhythms[] = {
    [OFF] = {1, 0, 1, "off"},        [STEADY] = {1, 1, 1, ""},
    [SLOW_BLINK] = {10, 1, 5, ""},   [DOUBLE_FLASH] = {20, 2, 1, ""},
    [CHIRP] = {400, 1, 1, "chirp"},  [QUICK_CHIRPS] = {10, 1, 1, "chirp"},
    [TEMPORAL_3] = {40, 3, 5, "t3"}, [TEMPORAL_4] = {57, 4, 1, "t4"},
};

static const struct {
    uint8_t leds, light, sound;
} signals[] = {
    [FB_SIGNAL_CLEAN] = {GREEN, STEADY, OFF},
    [FB_SIGNAL_WAIT] = {YELLOW, SLOW_BLINK, OFF},
    [FB_SIGNAL_TEST_CO] = {GREEN | YELLOW | RED, STEADY, TEMPORAL_4},
    [FB_SIGNAL_TEST_FIRE] = {GREEN | YELLOW | RED, STEADY, TEMPORAL_3},
    [FB_SIGNAL_FAULT] = {YELLOW, DOUBLE_FLASH, CHIRP},
    [FB_SIGNAL_TEST_FAILED] = {YELLOW, DOUBLE_FLASH, QUICK_CHIRPS},
    [FB_SIGNAL_REMOTE_CO] = {YELLOW | RED, SLOW_BLINK, TEMPORAL_4},
    [FB_SIGNAL_CO] = {RED, TEMPORAL_4, TEMPORAL_4},
    [FB_SIGNAL_REMOTE_FIRE] = {YELLOW | RED, SLOW_BLINK, TEMPORAL_3},
    [FB_SIGNAL_SMOLDERING] = {YELLOW, STEADY, TEMPORAL_3},
    [FB_SIGNAL_FLAME] = {RED, STEADY, TEMPORAL_3},
};

typedef struct {
    uint32_t rhythm, position;
} player;

/* One word, so that the interrupt never sees half a change. */
typedef union {
    fb_scene scene;
    uint32_t word;
} packed_scene;

static volatile packed_scene shown = {{.light = FB_SIGNAL_WAIT}};
static volatile uint16_t counts[FB_OUTPUTS + 1];
static volatile bool counting;

static bool plays(player *playing, uint32_t rhythm) {
    if (rhythm != playing->rhythm || ++playing->position == rhythms[rhythm].period) {
        *playing = (player){rhythm, 0};
    }
    const uint32_t slot = playing->position / rhythms[rhythm].width;
    return slot < 2u * rhythms[rhythm].pulses && slot % 2 == 0;
}

static void count_active_pins(void) {
    const uint32_t active = fb_port_outputs_active() | 1u << FB_OUTPUTS;
    for (uint32_t output = 0; output <= FB_OUTPUTS; ++output) {
        counts[output] = (uint16_t)(counts[output] + (active >> output & 1u));
    }
}

void fb_panel_show(fb_scene scene) {
    shown.word = (packed_scene){scene}.word;
}

uint32_t fb_panel_tick(void) {
    static player light, sound;
    const fb_scene scene = (packed_scene){.word = shown.word}.scene;
    if (counting) {
        count_active_pins();
    }
    uint32_t outputs = scene.relays;
    if (plays(&light, signals[scene.light].light)) {
        outputs |= signals[scene.light].leds;
    }
    if (plays(&sound, signals[scene.sound].sound)) {
        outputs |= FB_OUTPUT_BUZZER;
    }
    if (FB_OUTPUTS_FITTED & FB_OUTPUT_INTERCONNECT &&
        fb_interconnect_tick(fb_port_outputs_active() & FB_OUTPUT_INTERCONNECT, scene.call)) {
        outputs |= FB_OUTPUT_INTERCONNECT;
    }
    return outputs;
}

const volatile uint16_t *fb_panel_counts(void) {
    counting = true;
    return counts;
}

const char *fb_panel_led_name(uint8_t signal) {
    static const char *const names[] = {
        [GREEN] = "green",
        [YELLOW] = "yellow",
        [RED] = "red",
        [YELLOW | RED] = "yellow+red",
        [GREEN | YELLOW | RED] = "green+yellow+red",
    };
    return names[signals[signal].leds];
}

const char *fb_panel_buzzer_name(uint8_t signal) {
    return rhythms[signals[signal].sound].name;
}
