/* From evidence to the alarm. Internal to the detector. */
#ifndef FB_ALARM_H
#define FB_ALARM_H

#include "fb_features.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All zero but `ceiling` is silence. */
typedef struct {
    int16_t ceiling;
    int16_t hush_smoke, hush_co; /* the levels that end a hush */
    uint16_t hush_ticks;         /* what is left of a hush */
    uint8_t fire_ticks;          /* clean ticks still needed to clear `fire` */
    uint8_t co_ticks;            /* the same for `co` */
    uint8_t ceiling_frames;
    uint8_t dense_ticks;
    uint8_t witnesses; /* the sensors that saw this fire, and so must see it end */
    bool surging;      /* the last temperature came after a steep rise */
    bool lingering;    /* a working sensor says that the air is not clean yet */
    bool urgent;       /* flame or a backstop, which cannot be hushed */
} fb_alarm;

/* Advances by one tick. `convinced` says that the evidence reaches the model's alarm score. */
void fb_alarm_update(fb_alarm *state, const fb_features *features, uint8_t fire_class,
                     bool convinced, uint8_t flags);

/* The button during an alarm. */
void fb_alarm_hush(fb_alarm *state, const fb_features *features);

/* The FB_ALARM_* of the highest priority. */
uint8_t fb_alarm_decision(const fb_alarm *state, bool faulty);

#ifdef __cplusplus
}
#endif

#endif
