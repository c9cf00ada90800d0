/* The twin of trainer/reference/hush.py. */
#include "fb_hush.h"

static bool allowed(const fb_sounding *sounding) {
    return (sounding->fire || sounding->co) && !sounding->urgent;
}

static int16_t grown(int16_t reading, int16_t growth) {
    return (int16_t)((reading > 0 ? reading : 0) + growth);
}

void fb_hush_update(fb_hush *hush, const fb_features *features, const fb_sounding *sounding) {
    if (hush->ticks_left == 0) {
        return;
    }
    /* Whoever pressed the button judged the air as it was then. Anything worse is news. */
    const bool worse = (sounding->fire && !hush->was_fire) ||
                       features->level[FB_INPUT_SMOKE] >= hush->smoke_limit ||
                       features->level[FB_INPUT_CO] >= hush->co_limit;
    hush->was_fire = sounding->fire;
    if (worse || !allowed(sounding)) {
        hush->ticks_left = 0;
    } else {
        hush->ticks_left--;
    }
}

void fb_hush_press(fb_hush *hush, const fb_features *features, const fb_sounding *sounding) {
    hush->was_fire = sounding->fire;
    if (!allowed(sounding)) {
        hush->ticks_left = 0;
    } else if (hush->ticks_left == 0) { /* or pressing again and again would mute it for good */
        hush->ticks_left = FB_HUSH_TICKS;
        hush->smoke_limit = grown(features->level[FB_INPUT_SMOKE], FB_HUSH_SMOKE_GROWTH);
        hush->co_limit = grown(features->level[FB_INPUT_CO], FB_HUSH_CO_GROWTH);
    }
}
