/* When `fire` starts and ends. Internal to the detector. */
#ifndef FB_FIRE_ALARM_H
#define FB_FIRE_ALARM_H

#include "fb_features.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All zero but `ceiling` is silence. */
typedef struct {
    int16_t ceiling;
    uint8_t clear_ticks; /* ticks of clean air still needed; the alarm stands while there are any */
    uint8_t ceiling_frames;
    uint8_t dense_ticks;
    uint8_t seen_by; /* the sensors that saw this fire, and so must see it end */
    bool surging;    /* the last temperature came after a steep rise */
    bool still_seen; /* a working sensor says that the air is not clean yet */
    bool urgent;     /* too dangerous to be hushed */
} fb_fire_alarm;

/* Advances by one tick. `convinced` says that the evidence reaches the model's alarm score. */
void fb_fire_alarm_update(fb_fire_alarm *fire, const fb_features *features, uint8_t fire_class,
                          bool convinced, uint8_t flags);

/* The button. */
void fb_fire_alarm_press(fb_fire_alarm *fire, const fb_features *features);

#ifdef __cplusplus
}
#endif

#endif
