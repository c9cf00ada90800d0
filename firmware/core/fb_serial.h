/* Lines in and out, in the format of docs/protocol.md. Nothing here ever waits: what does not fit
 * is dropped, which the other end sees as a bad checksum or a gap in the sequence. */
#ifndef FB_SERIAL_H
#define FB_SERIAL_H

#include <stdbool.h>
#include <stdint.h>

/* Each buffer has one writer and one reader, so the interrupts and the main loop need no lock. */

/* For the interrupt: how many bytes wait at `*bytes`. They stay there until fb_serial_sent. */
uint32_t fb_serial_waiting(const char **bytes);
void fb_serial_sent(uint32_t count);

/* For the interrupt: takes one byte that has arrived. */
void fb_serial_receive(uint8_t byte);

typedef enum {
    FB_RECEIVED_NOTHING,
    FB_RECEIVED_PLAIN,   /* as typed, with no checksum */
    FB_RECEIVED_CHECKED, /* its checksum was right, and has been taken off */
    FB_RECEIVED_DAMAGED,
    FB_RECEIVED_TOO_LONG,
} fb_received;

/* Takes the next whole line, which stays in `*text` until the next call. */
fb_received fb_serial_take(const char **text);

/* Whether all finished lines have been sent. */
bool fb_serial_idle(void);

/* A line is `begin`, any of the three after it, and `end`. */
void fb_serial_begin(const char *kind);
void fb_serial_text(const char *text);
/* Writes `prefix`, then `value` / 10^decimals. */
void fb_serial_number(const char *prefix, int32_t value, uint32_t decimals);
void fb_serial_hex(const char *prefix, uint32_t value, uint32_t digits);
void fb_serial_end(void);

#endif
