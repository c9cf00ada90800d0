/* Records in EEPROM that survive a power cut at any write. docs/hardware.md has the format.
 *
 * Each kind has a ring of slots. A new record replaces the oldest, never the newest. */
#ifndef FB_STORE_H
#define FB_STORE_H

#include <stdbool.h>
#include <stdint.h>

enum { FB_STORE_EVENT_SLOTS = 16 };

typedef enum { FB_STORE_CALIBRATION, FB_STORE_EVENTS } fb_store_kind;

typedef struct {
    uint32_t words[2];
} fb_record;

/* Reads the record that is `age` older than the newest. Returns false if there is none. */
bool fb_store_read(fb_store_kind kind, uint32_t age, fb_record *record);

/* Adds a record. Returns false if it does not read back. */
bool fb_store_append(fb_store_kind kind, const fb_record *record);

#endif
