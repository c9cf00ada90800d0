/* The LEDs, the buzzer and the button. They run from the 0.1 s tick interrupt, so that their
 * rhythm does not depend on the main loop. */
#ifndef FB_PANEL_H
#define FB_PANEL_H

#include <stdbool.h>
#include <stdint.h>

enum { FB_PANEL_TICKS_PER_S = 10 };
enum { FB_PANEL_GREEN = 1, FB_PANEL_YELLOW = 2, FB_PANEL_RED = 4, FB_PANEL_BUZZER = 8 };

typedef enum {
    FB_SIGNAL_WAIT,
    FB_SIGNAL_CLEAN,
    FB_SIGNAL_FAULT,
    FB_SIGNAL_CO,
    FB_SIGNAL_SMOLDERING,
    FB_SIGNAL_FLAME,
    FB_SIGNAL_TEST_FIRE,
    FB_SIGNAL_TEST_CO,
} fb_signal;

/* Shows `signal` from the next tick on; if `hushed`, with the LEDs alone. */
void fb_panel_show(fb_signal signal, bool hushed);

/* For the interrupt: samples the button, and returns the FB_PANEL_ outputs that are to be on. */
uint32_t fb_panel_tick(bool pressed);

/* FB_EVENT_TAP and FB_EVENT_LONG_PRESS, if they happened since the last call. */
uint8_t fb_panel_take_events(void);

/* What is being shown, in the protocol's words. */
const char *fb_panel_led_name(void);
const char *fb_panel_buzzer_name(void);

#endif
