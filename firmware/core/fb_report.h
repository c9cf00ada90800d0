/* The lines that the board sends about itself. docs/protocol.md lists their fields. */
#ifndef FB_REPORT_H
#define FB_REPORT_H

#include "fb_app.h"
#include "fb_events.h"

void fb_report_identity(const fb_app *app);

void fb_report_live(const fb_device *device, const fb_raw *raw, uint8_t events, uint32_t seconds);

/* How the calibration of the last cycle ended. `saved` is false if the EEPROM failed. */
void fb_report_calibration(const fb_device *device, bool saved);

void fb_report_event(const fb_event *event);

#endif
