/* Our detector, from readings to class and alarm. */
#include "contender.h"
#include "fb_detector.h"

typedef struct {
    int16_t temperature, smoke, co;
    int16_t ticks;   /* since the row before */
    int16_t ceiling; /* not zero in the first row of a log */
} log_row;

static fb_detector detector;
static fb_reading reading;

void contender_prepare(const void *row) {
    const log_row *next = row;
    if (next->ceiling) {
        fb_detector_init(&detector, next->ceiling);
    }
    reading.flags = FB_HELD;
    for (int16_t tick = 1; tick < next->ticks; tick++) {
        fb_detector_step(&detector, &reading);
    }
    reading = (fb_reading){next->temperature, next->smoke, next->co, 0};
}

int32_t contender_answer(const void *row) {
    (void)row;
    fb_detector_step(&detector, &reading);
    return detector.result.fire_class | detector.result.alarm << 8;
}
