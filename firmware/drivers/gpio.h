/* A pin is 16 * port + number, with port A as 0. */
#ifndef GPIO_H
#define GPIO_H

#include "stm32l1.h"

/* One mode, and any of the options. */
enum { GPIO_INPUT, GPIO_OUTPUT, GPIO_ALTERNATE, GPIO_ANALOG };
enum { GPIO_OPEN_DRAIN = 4, GPIO_PULL_UP = 8, GPIO_HIGH = 16 };
#define GPIO_FUNCTION(number) (GPIO_ALTERNATE | (number) << 5)

/* An output starts low, unless GPIO_HIGH is among the options. */
void gpio_configure(uint32_t pin, uint32_t how);

__attribute__((always_inline)) static inline GPIO_registers *gpio_port(uint32_t pin) {
    return (GPIO_registers *)((uintptr_t)GPIOA + pin / 16 * ((uintptr_t)GPIOB - (uintptr_t)GPIOA));
}

__attribute__((always_inline)) static inline void gpio_write(uint32_t pin, bool high) {
    gpio_port(pin)->BSRR = high ? BIT(pin % 16) : BIT(pin % 16 + 16);
}

__attribute__((always_inline)) static inline bool gpio_read(uint32_t pin) {
    return gpio_port(pin)->IDR & BIT(pin % 16);
}

#endif
