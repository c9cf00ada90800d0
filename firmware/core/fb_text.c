#include "fb_text.h"

enum { LONGEST_NUMBER = sizeof "-2.147483648" };

static char *put_hex(char *next, uint32_t value, uint32_t width) {
    uint32_t digits = value ? (35u - (uint32_t)__builtin_clz(value)) / 4 : 1;
    char *const end = next + (width > digits ? width : digits);
    for (char *digit = end; digit != next; value >>= 4) {
        *--digit = "0123456789ABCDEF"[value & 15u];
    }
    return end;
}

/* At least `width` digits. */
static char *put_decimal(char *next, uint32_t value, uint32_t width) {
    char *end = next + 1;
    for (uint32_t rest = value; rest >= 10; rest /= 10) {
        ++end;
    }
    if (end < next + width) {
        end = next + width;
    }
    char *digit = end;
    do {
        *--digit = (char)('0' + value % 10);
        value /= 10;
    } while (digit != next);
    return end;
}

static char *put_signed(char *next, int32_t value, uint32_t decimals) {
    uint32_t size = (uint32_t)value;
    if (value < 0) {
        *next++ = '-';
        size = 0u - size;
    }
    next = put_decimal(next, size, decimals + 1);
    if (decimals) {
        char *point = next++;
        for (; decimals; --decimals, --point) {
            point[0] = point[-1];
        }
        *point = '.';
    }
    return next;
}

char *fb_text_format(char *next, char *end, const char *format, va_list values) {
    for (;;) {
        char letter;
        while ((letter = *format++) != '%') {
            if (!letter || next == end) {
                return next;
            }
            *next++ = letter;
        }
        uint32_t width = 0;
        while ((letter = *format++) >= '.' && letter <= '9') {
            width = (uint32_t)letter & 15u;
        }
        if (end - next < 2 * LONGEST_NUMBER) {
            return end;
        }
        if (letter == 'd' || letter == 'r') {
            const int value = va_arg(values, int);
            if (letter == 'r' && value == FB_MISSING) {
                *next++ = '-';
            } else {
                next = put_signed(next, value, width);
            }
        } else if (letter == 's') {
            for (const char *text = va_arg(values, const char *); *text && next != end;) {
                *next++ = *text++;
            }
        } else if (letter == 'u') {
            next = put_decimal(next, va_arg(values, unsigned), width);
        } else if (letter == 'X') {
            next = put_hex(next, va_arg(values, unsigned), width);
        } else if (letter) {
            *next++ = letter;
        } else {
            return next;
        }
    }
}

const char *fb_text_after(const char *text, const char *word) {
    for (; text && *word; ++word) {
        text = *text == *word ? text + 1 : NULL;
    }
    return text;
}

bool fb_is(const char *text, const char *word) {
    return fb_text_ended(fb_text_after(text, word));
}

const char *fb_text_unsigned(const char *text, uint32_t *number) {
    const char *const first = text;
    for (*number = 0; text && *text >= '0' && *text <= '9'; ++text) {
        if (*number >= UINT32_MAX / 10) {
            return NULL;
        }
        *number = *number * 10 + (uint32_t)(*text - '0');
    }
    return text == first ? NULL : text;
}

const char *fb_text_number(const char *text, int32_t *number) {
    const bool negative = text && *text == '-';
    uint32_t size;
    text = fb_text_unsigned(negative ? text + 1 : text, &size);
    *number = (int32_t)(negative ? 0u - size : size);
    return size > (uint32_t)INT32_MAX + negative ? NULL : text;
}

const char *fb_text_bytes(const char *text, void *bytes, size_t count) {
    for (size_t digit = 0; text && digit < 2 * count; ++digit, ++text) {
        const bool is_letter = *text >= 'A' && *text <= 'F';
        if (!is_letter && (*text < '0' || *text > '9')) {
            return NULL;
        }
        uint8_t *byte = (uint8_t *)bytes + digit / 2;
        *byte = (uint8_t)((digit % 2 ? *byte << 4 : 0) | (*text - (is_letter ? 'A' - 10 : '0')));
    }
    return text;
}
