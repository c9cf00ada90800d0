#include "fb_events.h"

#include "fb_app.h"
#include "fb_store.h"

void fb_events_append(const fb_event *event) {
    const uint32_t what =
        (uint32_t)event->faults << 16 | (uint32_t)event->reset << 8 | event->alarm;
    /* A log that cannot be written takes nothing from the alarm. */
    (void)fb_store_append(FB_STORE_EVENTS, &(fb_record){{event->seconds, what}});
}

bool fb_events_read(uint32_t age, fb_event *event) {
    fb_record record;
    if (!fb_store_read(FB_STORE_EVENTS, age, &record)) {
        return false;
    }
    const uint32_t what = record.words[1];
    *event =
        (fb_event){record.words[0], (uint16_t)(what >> 16), (uint8_t)what, (uint8_t)(what >> 8)};
    /* A later release may have logged what this one has no name for. */
    return event->alarm <= FB_ALARM_FAULT && event->reset <= FB_RESET_HARD_FAULT;
}
