/* The LEDs, the buzzer, the relays and the interconnect. They run from the 0.1 s tick interrupt,
 * so that their rhythm does not depend on the main loop. */
#ifndef FB_PANEL_H
#define FB_PANEL_H

#include "fb_scene.h"

enum { FB_PANEL_TICKS_PER_S = 10 };

/* Shows `scene` from the next tick on. Until the first call, that is FB_SIGNAL_WAIT. */
void fb_panel_show(fb_scene scene);

/* For the interrupt: returns the FB_OUTPUT_ bits that are to be active. */
uint32_t fb_panel_tick(void);

/* For each output, in how many ticks its pin read as active; then how many ticks there were.
 * The first call starts the counting. */
const volatile uint16_t *fb_panel_counts(void);

/* A signal in the protocol's words. */
const char *fb_panel_led_name(uint8_t signal);
const char *fb_panel_buzzer_name(uint8_t signal);

#endif
