/* The twin of trainer/reference/fire_alarm.py. */
#include "fb_fire_alarm.h"

/* The thermometer reads no higher than its ceiling, so there the heat would seem to stop rising.
 * It takes several frames, because one may be a glitch. */
static bool too_hot(fb_fire_alarm *fire, const fb_features *features, uint8_t flags) {
    if (features->missing[FB_INPUT_TEMPERATURE] == 0) {
        fire->surging = features->climb >= FB_SURGE;
        if (features->latest[FB_INPUT_TEMPERATURE] < fire->ceiling) {
            fire->ceiling_frames = 0;
        } else if (!(flags & FB_HELD) && fire->ceiling_frames < FB_CEILING_FRAMES) {
            fire->ceiling_frames++;
        }
    }
    if (features->dead & FB_TEMPERATURE_BIT) {
        /* One that dies hot, or in a steep rise, has probably been killed by the fire. */
        return fire->surging || fire->ceiling_frames > 0;
    }
    return fire->ceiling_frames == FB_CEILING_FRAMES;
}

/* No model may explain dense smoke away. */
static bool dense_smoke(fb_fire_alarm *fire, const fb_features *features) {
    if (features->level[FB_INPUT_SMOKE] < FB_DENSE_SMOKE) {
        fire->dense_ticks = 0;
    } else if (fire->dense_ticks < FB_DENSE_TICKS) {
        fire->dense_ticks++;
    }
    return fire->dense_ticks == FB_DENSE_TICKS;
}

void fb_fire_alarm_update(fb_fire_alarm *fire, const fb_features *features, uint8_t fire_class,
                          bool convinced, uint8_t flags) {
    uint8_t tripped = too_hot(fire, features, flags) ? FB_TEMPERATURE_BIT : 0;
    if (dense_smoke(fire, features)) {
        tripped |= FB_SMOKE_BIT;
    }
    /* Without smoke or heat nothing is a fire: CO alone has an alarm of its own. */
    const bool smoke_or_heat = fb_features_smoke_or_heat(features);
    const bool evidence = smoke_or_heat && (convinced || fb_features_co_high(features));
    const bool starts = tripped || evidence;
    const bool flame = fire_class == FB_CLASS_OF && (features->elevated & FB_TEMPERATURE_BIT);
    fire->urgent = tripped || flame;
    /* It takes less to keep an alarm than to start one, so that it does not come and go. */
    fire->still_seen = evidence || (tripped & ~features->unavailable) ||
                       (features->elevated & (FB_TEMPERATURE_BIT | FB_SMOKE_BIT)) ||
                       (smoke_or_heat && fire_class != FB_CLASS_NF);

    if (fire->clear_ticks == 0) {
        if (!starts) {
            return;
        }
        fire->seen_by = 0;
    }
    fire->seen_by |= tripped | features->elevated;
    if (fb_features_smoky(features)) {
        fire->seen_by |= FB_SMOKE_BIT;
    }
    /* A sensor that the fire has silenced is no sign that the fire is out. */
    if (starts || fire->still_seen || (fire->seen_by & features->unavailable)) {
        fire->clear_ticks = FB_FIRE_CLEAR_TICKS;
    } else {
        fire->clear_ticks--;
    }
}

/* An alarm that waits for a lost sensor would never end, so a person may end it. */
void fb_fire_alarm_press(fb_fire_alarm *fire, const fb_features *features) {
    if ((fire->seen_by & features->unavailable) && !fire->still_seen) {
        fire->clear_ticks = fire->seen_by = fire->ceiling_frames = 0;
        fire->surging = fire->urgent = false;
    }
}
