/* The log of resets, alarms and faults, kept in EEPROM. */
#ifndef FB_EVENTS_H
#define FB_EVENTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t seconds; /* since the reset before it */
    uint16_t faults;
    uint8_t alarm;
    uint8_t reset; /* an fb_reset; FB_RESET_NONE unless this is the first cycle after one */
} fb_event;

void fb_events_append(const fb_event *event);

/* Reads the event that is `age` older than the newest. Returns false if there is none. */
bool fb_events_read(uint32_t age, fb_event *event);

#endif
