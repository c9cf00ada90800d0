/* The one seam between the core and hardware. A board, or a test on a host, supplies these. */
#ifndef FB_PORT_H
#define FB_PORT_H

#include <stdint.h>

/* Reads word number `index` of the EEPROM, which is zero when erased. */
uint32_t fb_port_eeprom_read(uint32_t index);

/* Writes one word and waits for it. A power cut may leave that word with any value. */
void fb_port_eeprom_write(uint32_t index, uint32_t value);

/* Says that fb_serial_waiting has bytes to send. */
void fb_port_serial_start(void);

#endif
