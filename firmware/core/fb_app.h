/* The alarm as a program: what happens at reset, in each cycle, and between cycles. */
#ifndef FB_APP_H
#define FB_APP_H

#include "fb_events.h"
#include "fb_scene.h"

typedef enum {
    FB_START_COLD,    /* the sensors have to warm up */
    FB_START_WARM,    /* they stayed powered, but the state is lost, as after a reflash */
    FB_START_RESUMED, /* the baselines and the timers are as before the reset */
} fb_start;

/* A device, and what it shows. */
typedef struct {
    fb_scene scene;
    fb_device device;
} fb_state;

/* What outlives a reset that keeps power. The marks come last, at the top of RAM, where a new
 * image with a larger state still finds them. */
typedef struct {
    union {
        fb_state state;
        uint32_t words[sizeof(fb_state) / sizeof(uint32_t)];
    };
    uint32_t seal;
    _Alignas(8) uint32_t hook_mark;
    uint32_t warm_mark;
} fb_kept;

/* What the board knows about itself at reset. */
typedef struct {
    fb_kept *kept; /* may hold anything; what another image left there is not used */
    uint32_t image_hash;
    uint32_t chip_hash;
    uint16_t vrefint_cal;
    fb_reset reset;
} fb_identity;

typedef struct {
    fb_identity identity;
    fb_start start;
    fb_event now;       /* the last cycle */
    uint16_t co_meter;  /* with FB_EVENT_CALIBRATE_CO */
    uint8_t requests;   /* FB_EVENT_ bits from the serial line */
    uint8_t outcome;    /* of a calibration, until it has been reported */
    bool unsaved;       /* something may be waiting for the EEPROM */
    uint8_t drill_left; /* cycles */
    fb_scene drill;
} fb_app;

/* `app` must be all zero. Start the tick after this, and then call fb_hook_runner_start. */
void fb_app_start(fb_app *app, const fb_identity *identity);

/* Call every FB_TICK_S seconds, with what the sensors gave in `raw`; it fills in the rest.
 * Decides, shows the result and reports it. */
void fb_app_cycle(fb_app *app, fb_raw *raw);

/* Whether a record waits. Then call fb_store_write when a stall can delay no tick and no sample. */
bool fb_app_must_write(fb_app *app);

/* Shows the live alarm with all that adds to it, and returns that. */
fb_scene fb_app_show(const fb_app *app);

#endif
