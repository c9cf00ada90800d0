#include "usart.h"

#include "board.h"
#include "cortex.h"
#include "fb_port.h"
#include "fb_serial.h"
#include "gpio.h"
#include "rcc.h"

#define USART (FB_USART == 1 ? USART1 : FB_USART == 2 ? USART2 : USART3)
#define LISTENING                                                                                  \
    (BIT(USART_CR1_UE) | BIT(USART_CR1_TE) | BIT(USART_CR1_RE) | BIT(USART_CR1_RXNEIE))

void usart_start(void) {
#if FB_USART == 1
    rcc_enable(&RCC->APB2ENR, RCC_APB2ENR_USART1EN);
#else
    rcc_enable(&RCC->APB1ENR, FB_USART == 2 ? RCC_APB1ENR_USART2EN : RCC_APB1ENR_USART3EN);
#endif
    USART->BRR = (FB_CLOCK_HZ + FB_BAUD / 2) / FB_BAUD;
    gpio_configure(FB_PIN_SERIAL_RX, GPIO_FUNCTION(FB_SERIAL_FUNCTION) | GPIO_PULL_UP);
    USART->CR1 = LISTENING;
    gpio_configure(FB_PIN_SERIAL_TX, GPIO_FUNCTION(FB_SERIAL_FUNCTION));
    cortex_enable_irq(USART_IRQ);
}

void fb_port_serial_start(void) {
    USART->CR1 = LISTENING | BIT(USART_CR1_TXEIE);
}

void usart_handler(void) {
    const uint32_t status = USART->SR;
    /* Reading DR also clears an overrun, which would otherwise interrupt for ever. */
    if (status & (BIT(USART_SR_RXNE) | BIT(USART_SR_ORE))) {
        board_woken = true;
        fb_serial_receive((uint8_t)USART->DR);
    } else if (status & BIT(USART_SR_TXE)) {
        const int byte = fb_serial_next();
        if (byte >= 0) {
            USART->DR = (uint32_t)byte;
        } else {
            USART->CR1 = LISTENING;
            board_woken = true;
        }
    }
}
