/* The data EEPROM. A write stalls the processor for up to 8 ms. */
#include "fb_port.h"
#include "stm32l1.h"

#define EEPROM ((reg *)0x08080000u)

enum { STATUS_ERRORS = 0x1F00 };

uint32_t fb_port_eeprom_read(uint32_t index) {
    return EEPROM[index];
}

void fb_port_eeprom_write(uint32_t index, uint32_t value) {
    FLASH->PEKEYR = 0x89ABCDEFu;
    FLASH->PEKEYR = 0x02030405u;
    FLASH->SR = STATUS_ERRORS;
    EEPROM[index] = value;
    while (FLASH->SR & BIT(FLASH_SR_BSY)) {
    }
    FLASH->PECR |= BIT(FLASH_PECR_PELOCK);
}
