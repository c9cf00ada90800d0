/* firmware/core on a host, for one boot. Its serial output goes to standard output.
 *
 *     host_board MEMORY_FILE RESET CUT_AT_WRITE TORN_BITS < script
 *
 * The file holds the EEPROM and the RAM that a reset keeps. A script has one step per line:
 *
 *     cycles COUNT FRAME LINE MQ2 MQ7 VREF    that many cycles with these raw values
 *     press TICKS                             hold the button
 *     serial HEX                              bytes arrive, and the main loop keeps up
 *     burst HEX                               bytes arrive while the main loop is busy
 */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fb_commands.h"
#include "fb_panel.h"
#include "fb_port.h"
#include "fb_serial.h"

enum { EEPROM_WORDS = 128, VREFINT_CAL = 1650, IMAGE_HASH = 1 };

typedef struct {
    uint32_t eeprom[EEPROM_WORDS];
    fb_kept kept;
} lasting;

static lasting *memory;
static fb_app app;
static long writes_until_cut;
static uint32_t torn_bits;

uint32_t fb_port_eeprom_read(uint32_t index) {
    return memory->eeprom[index];
}

void fb_port_eeprom_write(uint32_t index, uint32_t value) {
    if (--writes_until_cut == 0) {
        memory->eeprom[index] = (value & torn_bits) | (memory->eeprom[index] & ~torn_bits);
        exit(0);
    }
    memory->eeprom[index] = value;
}

void fb_port_serial_start(void) {
}

static void settle(void) {
    do {
        const char *bytes;
        const uint32_t count = fb_serial_waiting(&bytes);
        fb_serial_sent((uint32_t)fwrite(bytes, 1, count, stdout));
    } while (fb_commands_serve(&app));
}

static uint8_t byte_at(const char *hex) {
    const char digits[] = {hex[0], hex[1], '\0'};
    return (uint8_t)strtoul(digits, NULL, 16);
}

static const char *word(void) {
    const char *next = strtok(NULL, " \n");
    return next ? next : "";
}

static void run_cycles(void) {
    const int count = atoi(word());
    const char *frame = word();
    fb_raw raw = {.line = (uint8_t)atoi(word())};
    for (int index = 0; index < FB_DHT11_BYTES; ++index) {
        raw.frame[index] = byte_at(frame + 2 * index);
    }
    raw.levels[FB_MQ2] = (uint16_t)atoi(word());
    raw.levels[FB_MQ7] = (uint16_t)atoi(word());
    raw.vref = (uint16_t)atoi(word());
    for (int cycle = 0; cycle < count; ++cycle) {
        (void)fb_panel_tick(false);
        fb_app_cycle(&app, &raw);
        settle();
    }
}

static void receive(bool keeping_up) {
    for (const char *hex = word(); *hex; hex += 2) {
        fb_serial_receive(byte_at(hex));
        if (keeping_up) {
            settle();
        }
    }
    /* A reply may still be on its way out when the next cycle comes. */
    (void)fb_commands_serve(&app);
}

int main(int count, char **arguments) {
    const int file = count == 5 ? open(arguments[1], O_RDWR | O_CREAT, 0600) : -1;
    if (file < 0 || ftruncate(file, sizeof *memory)) {
        return 2;
    }
    memory = mmap(NULL, sizeof *memory, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    writes_until_cut = atol(arguments[3]);
    torn_bits = (uint32_t)atoll(arguments[4]);
    fb_app_start(&app, &memory->kept, IMAGE_HASH, (fb_reset)atoi(arguments[2]), VREFINT_CAL);
    settle();
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *step = strtok(line, " ");
        if (strcmp(step, "cycles") == 0) {
            run_cycles();
        } else if (strcmp(step, "press") == 0) {
            for (int ticks = atoi(word()); ticks > 0; --ticks) {
                (void)fb_panel_tick(true);
            }
        } else {
            receive(strcmp(step, "serial") == 0);
        }
    }
    settle();
    return 0;
}
