#include "gpio.h"

#include "rcc.h"

static void set_field(reg *fields, uint32_t width, uint32_t index, uint32_t value) {
    const uint32_t shift = width * index;
    *fields = (*fields & ~((BIT(width) - 1) << shift)) | value << shift;
}

void gpio_configure(uint32_t pin, uint32_t how) {
    GPIO_registers *const port = gpio_port(pin);
    const uint32_t number = pin % 16;
    rcc_enable(&RCC->AHBENR, RCC_AHBENR_GPIOPAEN + pin / 16);
    gpio_write(pin, how & GPIO_HIGH);
    set_field(&port->OTYPER, 1, number, (how & GPIO_OPEN_DRAIN) != 0);
    set_field(&port->PUPDR, 2, number, (how & GPIO_PULL_UP) != 0);
    set_field(&port->AFR[number / 8], 4, number % 8, how >> 5);
    set_field(&port->MODER, 2, number, how & 3u);
}
