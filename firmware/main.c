/* Interrupts gather a cycle's readings and move the serial bytes. This loop does the rest. */
#include "adc.h"
#include "board.h"
#include "cortex.h"
#include "dht11.h"
#include "fb_commands.h"
#include "heater.h"
#include "iwdg.h"

#define VREFINT_CAL (*(const volatile uint16_t *)FB_VREFINT_CAL_ADDRESS)

int main(void) {
    static BOARD_KEPT fb_kept kept;
    static fb_app app;
    static fb_raw raw;
    const fb_reset reset = board_start();
    fb_app_start(&app, &kept, board_image_hash(), reset, VREFINT_CAL);
    heater_set(fb_device_heater_high(&kept.state.device));
    board_run();
    for (;;) {
        if (dht11_take(&raw)) {
            adc_take(&raw);
            fb_app_cycle(&app, &raw);
            heater_set(fb_device_heater_high(&kept.state.device));
            /* Only here: the tick, the read's timer and a whole cycle have all made progress. */
            iwdg_feed();
        } else if (!fb_commands_serve(&app)) {
            cortex_sleep_until(&board_woken);
        }
    }
}
