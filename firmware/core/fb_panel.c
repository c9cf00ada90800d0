#include "fb_panel.h"

#include "fb_board.h"

enum { LONG_PRESS_TICKS = 3 * FB_PANEL_TICKS_PER_S, HUSHED = 0x80 };
enum { ALL_LEDS = FB_PANEL_GREEN | FB_PANEL_YELLOW | FB_PANEL_RED };

/* In every `period` ticks, `pulses` times on and off for `width` ticks each. */
typedef struct {
    uint16_t period;
    uint8_t pulses, width;
    const char *name;
} rhythm;

static const rhythm off = {400, 0, 1, "off"};
static const rhythm steady = {1, 1, 1, ""};
static const rhythm slow_blink = {10, 1, 5, ""};
static const rhythm double_flash = {20, 2, 1, ""};
static const rhythm chirp = {400, 1, 1, "chirp"};
static const rhythm temporal_3 = {40, 3, 5, "t3"};
static const rhythm temporal_4 = {57, 4, 1, "t4"};

static const struct {
    uint32_t leds;
    const char *led_name;
    const rhythm *light, *sound;
} signals[] = {
    [FB_SIGNAL_WAIT] = {FB_PANEL_YELLOW, "yellow", &slow_blink, &off},
    [FB_SIGNAL_CLEAN] = {FB_PANEL_GREEN, "green", &steady, &off},
    [FB_SIGNAL_FAULT] = {FB_PANEL_YELLOW, "yellow", &double_flash, &chirp},
    [FB_SIGNAL_CO] = {FB_PANEL_RED, "red", &temporal_4, &temporal_4},
    [FB_SIGNAL_SMOLDERING] = {FB_PANEL_YELLOW, "yellow", &steady, &temporal_3},
    [FB_SIGNAL_FLAME] = {FB_PANEL_RED, "red", &steady, &temporal_3},
    [FB_SIGNAL_TEST_FIRE] = {ALL_LEDS, "green+yellow+red", &steady, &temporal_3},
    [FB_SIGNAL_TEST_CO] = {ALL_LEDS, "green+yellow+red", &steady, &temporal_4},
};

/* The signal and HUSHED share a byte, so that the interrupt never sees half a change. */
static volatile uint8_t shown = FB_SIGNAL_WAIT;
static volatile uint8_t taps, long_presses;

static const rhythm *sound_of(uint32_t signal) {
    return (signal & HUSHED) ? &off : signals[signal].sound;
}

static bool is_on(const rhythm *pattern, uint32_t position) {
    const uint32_t slot = position % pattern->period / pattern->width;
    return slot < 2u * pattern->pulses && slot % 2 == 0;
}

static void sample_button(bool pressed) {
    /* A button that is down at reset, or stuck, counts for nothing until it comes up. */
    static uint8_t held = LONG_PRESS_TICKS;
    if (!pressed) {
        if (held && held < LONG_PRESS_TICKS) {
            ++taps;
        }
        held = 0;
    } else if (held < LONG_PRESS_TICKS && ++held == LONG_PRESS_TICKS) {
        ++long_presses;
    }
}

void fb_panel_show(fb_signal signal, bool hushed) {
    shown = (uint8_t)(hushed ? (int)signal | HUSHED : (int)signal);
}

uint32_t fb_panel_tick(bool pressed) {
    static const rhythm *playing;
    static uint32_t position;
    sample_button(pressed);
    const uint32_t now = shown;
    const uint32_t signal = now & ~(uint32_t)HUSHED;
    const rhythm *sound = signals[signal].sound;
    if (sound != playing || ++position == sound->period) {
        playing = sound;
        position = 0;
    }
    return (is_on(signals[signal].light, position) ? signals[signal].leds : 0) |
           (is_on(sound_of(now), position) ? FB_PANEL_BUZZER : 0u);
}

uint8_t fb_panel_take_events(void) {
    static uint8_t taps_taken, long_presses_taken;
    const uint8_t taps_now = taps, long_presses_now = long_presses;
    const int events = (taps_now != taps_taken ? FB_EVENT_TAP : 0) |
                       (long_presses_now != long_presses_taken ? FB_EVENT_LONG_PRESS : 0);
    taps_taken = taps_now;
    long_presses_taken = long_presses_now;
    return (uint8_t)events;
}

const char *fb_panel_led_name(void) {
    return signals[shown & ~HUSHED].led_name;
}

const char *fb_panel_buzzer_name(void) {
    return sound_of(shown)->name;
}
