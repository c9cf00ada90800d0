/* The fire detector: readings in, class and alarm out.
 *
 * Portable C99 with no heap, no floating point and no hardware access. Call fb_detector_init once,
 * then fb_detector_step every FB_TICK_S seconds, and read `result`.
 */
#ifndef FB_DETECTOR_H
#define FB_DETECTOR_H

#include <stdbool.h>
#include <stdint.h>

#include "fb_co_alarm.h"
#include "fb_features.h"
#include "fb_fire_alarm.h"
#include "fb_hush.h"
#include "fb_model.h"
#include "fb_reading.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int16_t scores[2];  /* SF minus NF and OF minus NF, in 1/FB_SCORE_PER_NAT nat */
    uint8_t fire_class; /* FB_CLASS_*: the model's answer for this sample */
    uint8_t alarm;      /* FB_ALARM_*: the decision */
    uint8_t dead;       /* FB_TEMPERATURE_BIT, FB_SMOKE_BIT, FB_CO_BIT: missing for too long */
    bool hushed;        /* the alarm stands, but the buzzer should rest */
    bool suspect;       /* there is some evidence of fire or CO: do not calibrate now */
} fb_result;

/* Plain data without pointers: it may be copied, or kept across a reset. Read only `result`. */
typedef struct {
    fb_result result;
    fb_reading last;
    fb_features features;
    fb_fire_alarm fire;
    fb_co_alarm co;
    fb_hush hush;
} fb_detector;

/* Starts warm and calibrated, in clean air. `ceiling_decic` is the top of the thermometer's range,
 * in 0.1 C: readings that reach it sound the alarm whatever the model says. */
void fb_detector_init(fb_detector *detector, int16_t ceiling_decic);

/* Advances by one tick. Readings beyond a sensor's range saturate. */
void fb_detector_step(fb_detector *detector, const fb_reading *reading);

/* Takes one row of a log. The row before is held for `ticks` - 1 steps, then this one steps once.
 * With no ticks it only replaces the held row. A gap counts as FB_MAX_GAP_TICKS at most. */
void fb_detector_feed(fb_detector *detector, const fb_reading *reading, uint16_t ticks);

/* The button during an alarm. Clears an alarm that only a dead sensor holds. Otherwise hushes it,
 * unless there is flame or a backstop has tripped. */
void fb_detector_hush(fb_detector *detector);

/* Call after a new calibration: the smoke and CO baselines return to zero. */
void fb_detector_rebase(fb_detector *detector);

/* The percent of the evidence for fire that comes from temperature, smoke and CO, each rounded
 * down. All are zero in clean air. */
void fb_detector_shares(const fb_detector *detector, uint8_t percent[FB_INPUTS]);

/* Whether the tables still have the checksum that they were generated with. */
bool fb_model_intact(void);

#ifdef __cplusplus
}
#endif

#endif
