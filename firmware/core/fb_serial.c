#include "fb_serial.h"

#include "fb_board.h"
#include "fb_checksum.h"
#include "fb_port.h"

enum { CHECKSUM_DIGITS = 4, CHECKSUM_CHARS = CHECKSUM_DIGITS + 2 };

static const char hex_digits[] = "0123456789ABCDEF";

static char outbox[FB_SEND_BYTES];
static volatile uint32_t sent, finished;
static uint32_t written;
static uint16_t sequence;

static volatile char inbox[FB_LINE_BYTES];
static volatile uint32_t arrived, taken;
_Static_assert((FB_LINE_BYTES & (FB_LINE_BYTES - 1)) == 0, "the counters wrap at a power of two");

static char line[FB_LINE_BYTES];
static uint32_t line_length;

uint32_t fb_serial_waiting(const char **bytes) {
    *bytes = &outbox[sent];
    return finished > sent ? finished - sent : 0;
}

void fb_serial_sent(uint32_t count) {
    sent += count;
}

void fb_serial_receive(uint8_t byte) {
    if (arrived - taken < FB_LINE_BYTES) {
        inbox[arrived % FB_LINE_BYTES] = (char)byte;
        ++arrived;
    }
}

static fb_received check_line(uint32_t length) {
    if (length == FB_LINE_BYTES) {
        return FB_RECEIVED_TOO_LONG;
    }
    line[length] = '\0';
    if (length < CHECKSUM_CHARS || line[length - CHECKSUM_DIGITS - 1] != '*') {
        return FB_RECEIVED_PLAIN;
    }
    uint32_t crc = fb_checksum_bytes(line, length - CHECKSUM_CHARS);
    for (uint32_t digit = 1; digit <= CHECKSUM_DIGITS; ++digit, crc >>= 4) {
        if (line[length - digit] != hex_digits[crc & 15u]) {
            return FB_RECEIVED_DAMAGED;
        }
    }
    line[length - CHECKSUM_CHARS] = '\0';
    return FB_RECEIVED_CHECKED;
}

fb_received fb_serial_take(const char **text) {
    /* Only what has arrived by now, so that a flood cannot hold the main loop here. */
    for (const uint32_t end = arrived; taken != end;) {
        const char byte = inbox[taken % FB_LINE_BYTES];
        ++taken;
        if (byte != '\n' && byte != '\r') {
            if (line_length < FB_LINE_BYTES) {
                line[line_length++] = byte ? byte : '?';
            }
        } else if (line_length) {
            const uint32_t length = line_length;
            line_length = 0;
            *text = line;
            return check_line(length);
        }
    }
    return FB_RECEIVED_NOTHING;
}

bool fb_serial_idle(void) {
    return sent == finished;
}

void fb_serial_begin(const char *kind) {
    if (fb_serial_idle()) {
        /* In this order the interrupt never finds something to send. */
        finished = 0;
        sent = 0;
    }
    written = finished;
    fb_serial_number("", sequence++, 0);
    fb_serial_text(" ");
    fb_serial_text(kind);
}

void fb_serial_text(const char *text) {
    char *next = &outbox[written];
    const char *const end = &outbox[FB_SEND_BYTES];
    for (char byte = *text; byte && next != end; byte = *++text) {
        *next++ = byte;
    }
    written = (uint32_t)(next - outbox);
}

void fb_serial_number(const char *prefix, int32_t value, uint32_t decimals) {
    char text[sizeof "-2147483648."];
    char *first = &text[sizeof text - 1];
    *first = '\0';
    uint32_t rest = value < 0 ? 0u - (uint32_t)value : (uint32_t)value;
    for (uint32_t digits = 0; rest || digits <= decimals; rest /= 10) {
        *--first = (char)('0' + rest % 10);
        if (++digits == decimals) {
            *--first = '.';
        }
    }
    if (value < 0) {
        *--first = '-';
    }
    fb_serial_text(prefix);
    fb_serial_text(first);
}

void fb_serial_hex(const char *prefix, uint32_t value, uint32_t digits) {
    char text[sizeof "FFFFFFFF"];
    text[digits] = '\0';
    for (; digits; value >>= 4) {
        text[--digits] = hex_digits[value & 15u];
    }
    fb_serial_text(prefix);
    fb_serial_text(text);
}

void fb_serial_end(void) {
    const uint32_t start = finished;
    const char *text = &outbox[start];
    fb_serial_hex(" *", fb_checksum_bytes(text, written - start), CHECKSUM_DIGITS);
    fb_serial_text("\r\n");
    if (written < FB_SEND_BYTES) {
        __atomic_signal_fence(__ATOMIC_RELEASE);
        finished = written;
        fb_port_serial_start();
    }
}
