/* When `co` starts and ends. Internal to the detector. */
#ifndef FB_CO_ALARM_H
#define FB_CO_ALARM_H

#include "fb_features.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All zero is silence. */
typedef struct {
    uint8_t clear_ticks; /* ticks of clean air still needed; the alarm stands while there are any */
} fb_co_alarm;

/* Advances by one tick. */
void fb_co_alarm_update(fb_co_alarm *co, const fb_features *features);

/* The button. */
void fb_co_alarm_press(fb_co_alarm *co, const fb_features *features);

#ifdef __cplusplus
}
#endif

#endif
