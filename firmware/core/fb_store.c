#include "fb_store.h"

#include "fb_checksum.h"
#include "fb_port.h"

enum { VERSION = 1, CALIBRATION_SLOTS = 2 };
enum { HEADER, FIRST, SECOND, CHECK, SLOT_WORDS };

typedef struct {
    uint32_t first, slots;
} ring;

static const ring rings[] = {
    [FB_STORE_CALIBRATION] = {0, CALIBRATION_SLOTS},
    [FB_STORE_EVENTS] = {CALIBRATION_SLOTS, FB_STORE_EVENT_SLOTS},
};

/* The rings' sizes divide 2^16, so a record's number gives its slot even when it wraps. */
static uint32_t address_of(const ring *kind, uint32_t number) {
    return (kind->first + number % kind->slots) * SLOT_WORDS;
}

static uint32_t check_of(const uint32_t slot[SLOT_WORDS]) {
    return fb_checksum_bytes(slot, CHECK * sizeof slot[0]);
}

static bool load(const ring *kind, uint32_t number, uint32_t slot[SLOT_WORDS]) {
    for (uint32_t word = 0; word < SLOT_WORDS; ++word) {
        slot[word] = fb_port_eeprom_read(address_of(kind, number) + word);
    }
    return slot[HEADER] >> 16 == VERSION && slot[CHECK] == check_of(slot);
}

/* The number of the newest record, or 0 in an empty ring. */
static uint16_t newest(const ring *kind) {
    uint16_t best = 0;
    bool found = false;
    for (uint32_t index = 0; index < kind->slots; ++index) {
        uint32_t slot[SLOT_WORDS];
        if (load(kind, index, slot) && (!found || (uint16_t)(slot[HEADER] - best) < 0x8000u)) {
            best = (uint16_t)slot[HEADER];
            found = true;
        }
    }
    return best;
}

static bool read_numbered(const ring *kind, uint16_t number, fb_record *record) {
    uint32_t slot[SLOT_WORDS];
    if (!load(kind, number, slot) || (uint16_t)slot[HEADER] != number) {
        return false;
    }
    *record = (fb_record){{slot[FIRST], slot[SECOND]}};
    return true;
}

bool fb_store_read(fb_store_kind kind, uint32_t age, fb_record *record) {
    return read_numbered(&rings[kind], (uint16_t)(newest(&rings[kind]) - age), record);
}

bool fb_store_append(fb_store_kind kind, const fb_record *record) {
    const uint16_t number = (uint16_t)(newest(&rings[kind]) + 1u);
    const uint32_t address = address_of(&rings[kind], number);
    uint32_t slot[SLOT_WORDS] = {(uint32_t)VERSION << 16 | number, record->words[0],
                                 record->words[1], 0};
    slot[CHECK] = check_of(slot);
    /* The header goes first and comes back last, so a slot that is half written has none. */
    fb_port_eeprom_write(address + HEADER, 0);
    for (uint32_t word = SLOT_WORDS; word-- > 0;) {
        fb_port_eeprom_write(address + word, slot[word]);
    }
    fb_record written;
    return read_numbered(&rings[kind], number, &written);
}
