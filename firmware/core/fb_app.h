/* The alarm as a program: what happens at reset, in each cycle and for each command. */
#ifndef FB_APP_H
#define FB_APP_H

#include "fb_board.h"
#include "fb_device.h"

/* Events in EEPROM hold these numbers: only append. */
typedef enum {
    FB_RESET_NONE,
    FB_RESET_POWER,
    FB_RESET_PIN,
    FB_RESET_WATCHDOG,
    FB_RESET_SOFTWARE,
    FB_RESET_HARD_FAULT,
} fb_reset;

typedef enum {
    FB_START_COLD,    /* the sensors have to warm up */
    FB_START_WARM,    /* they stayed powered, but the state is lost, as after a reflash */
    FB_START_RESUMED, /* the baseline and the alarm are as before the reset */
} fb_start;

/* What outlives a reset that keeps power. */
typedef struct {
    uint32_t logged; /* the alarm and faults of the last event */
    bool flame;      /* the last class of this fire that was not NF */
    fb_device device;
} fb_state;

typedef struct {
    union {
        fb_state state;
        uint32_t words[sizeof(fb_state) / sizeof(uint32_t)];
    };
    uint32_t seal;
    uint32_t warm_mark;
} fb_kept;

typedef struct {
    fb_kept *kept;
    uint32_t image_hash;
    uint32_t seconds; /* since reset; only reported, so it may wrap */
    fb_reset reset;
    fb_start start;
    bool reset_logged;
    uint8_t requests; /* FB_EVENT_ bits from the serial line */
} fb_app;

/* `kept` is memory that a reset leaves alone; it may hold anything. State that another
 * `image_hash` left there is not used. */
void fb_app_start(fb_app *app, fb_kept *kept, uint32_t image_hash, fb_reset reset,
                  uint16_t vrefint_cal);

/* Call every FB_TICK_S seconds. Decides, shows the result, reports it, and then writes EEPROM. */
void fb_app_cycle(fb_app *app, const fb_raw *raw);

#endif
