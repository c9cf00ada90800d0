/* The twin of trainer/reference/alarm.py. */
#include "fb_alarm.h"

/* The sensors whose backstop has tripped. */
static uint8_t backstops(fb_alarm *state, const fb_features *features, uint8_t flags) {
    if (features->missing[FB_INPUT_TEMPERATURE] == 0) {
        state->surging = features->climb >= FB_SURGE;
        if (features->latest[FB_INPUT_TEMPERATURE] < state->ceiling) {
            state->ceiling_frames = 0;
        } else if (!(flags & FB_HELD) && state->ceiling_frames < FB_CEILING_FRAMES) {
            state->ceiling_frames++;
        }
    }
    if (features->level[FB_INPUT_SMOKE] < FB_DENSE_SMOKE) {
        state->dense_ticks = 0;
    } else if (state->dense_ticks < FB_DENSE_TICKS) {
        state->dense_ticks++;
    }

    bool hot = state->ceiling_frames == FB_CEILING_FRAMES;
    if (features->dead & FB_TEMPERATURE_BIT) {
        hot = state->surging || state->ceiling_frames > 0;
    }
    bool dense = state->dense_ticks == FB_DENSE_TICKS;
    return (uint8_t)((hot ? FB_TEMPERATURE_BIT : 0) | (dense ? FB_SMOKE_BIT : 0));
}

void fb_alarm_update(fb_alarm *state, const fb_features *features, uint8_t fire_class,
                     bool convinced, uint8_t flags) {
    uint8_t tripped = backstops(state, features, flags);
    bool agrees = fb_features_smoke_or_heat(features);
    bool co_high = features->level[FB_INPUT_CO] > FB_CO_ALARM;
    bool fire = tripped || (agrees && (convinced || co_high));
    state->lingering = (tripped & ~features->blind) ||
                       (features->raised & (FB_TEMPERATURE_BIT | FB_SMOKE_BIT)) ||
                       (agrees && (convinced || co_high || fire_class != FB_CLASS_NF));

    if (fire && state->fire_ticks == 0) {
        state->hush_ticks = state->witnesses = 0;
    }
    if (fire || state->fire_ticks > 0) {
        state->witnesses |= tripped | features->raised;
        if (fb_features_smoky(features)) {
            state->witnesses |= FB_SMOKE_BIT;
        }
        if (fire || state->lingering || (state->witnesses & features->blind)) {
            state->fire_ticks = FB_FIRE_CLEAR_TICKS;
        } else {
            state->fire_ticks--;
        }
    }

    if (co_high || state->co_ticks > 0) {
        if (features->latest[FB_INPUT_CO] > FB_CO_ALARM || (features->blind & FB_CO_BIT)) {
            state->co_ticks = FB_CO_CLEAR_TICKS;
        } else {
            state->co_ticks--;
        }
    }

    bool flame = fire_class == FB_CLASS_OF && (features->raised & FB_TEMPERATURE_BIT);
    state->urgent = tripped || flame;
    bool growing = features->level[FB_INPUT_SMOKE] >= state->hush_smoke ||
                   features->level[FB_INPUT_CO] >= state->hush_co;
    if (state->urgent || growing || !(state->fire_ticks || state->co_ticks)) {
        state->hush_ticks = 0;
    } else if (state->hush_ticks > 0) {
        state->hush_ticks--;
    }
}

static int16_t grown(int16_t level, int16_t growth) {
    return (int16_t)((level > 0 ? level : 0) + growth);
}

void fb_alarm_hush(fb_alarm *state, const fb_features *features) {
    if ((state->witnesses & features->blind) && !state->lingering) {
        state->fire_ticks = state->witnesses = state->ceiling_frames = 0;
        state->surging = state->urgent = false;
    }
    if (features->blind & FB_CO_BIT) {
        state->co_ticks = 0;
    }
    if (!(state->fire_ticks || state->co_ticks)) {
        state->hush_ticks = 0;
    } else if (!state->urgent && state->hush_ticks == 0) {
        state->hush_ticks = FB_HUSH_TICKS;
        state->hush_smoke = grown(features->level[FB_INPUT_SMOKE], FB_HUSH_SMOKE_GROWTH);
        state->hush_co = grown(features->level[FB_INPUT_CO], FB_HUSH_CO_GROWTH);
    }
}

uint8_t fb_alarm_decision(const fb_alarm *state, bool faulty) {
    if (state->fire_ticks > 0) {
        return FB_ALARM_FIRE;
    }
    if (state->co_ticks > 0) {
        return FB_ALARM_CO;
    }
    return faulty ? FB_ALARM_FAULT : FB_ALARM_NONE;
}
