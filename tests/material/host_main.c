/* Runs firmware/material on the host. Each input line is `fresh`, `names`, or a row of readings. */
#include <stdio.h>
#include <stdlib.h>

#include "fb_material.h"

int main(void) {
    fb_material material;
    char line[256];
    while (fgets(line, sizeof line, stdin)) {
        if (line[0] == 'f') {
            fb_material_init(&material);
        } else if (line[0] == 'n') {
            printf("%d", fb_material_intact());
            for (uint8_t index = 0; index < FB_MATERIAL_CLASSES; index++) {
                printf(" %s", fb_material_name(index));
            }
            printf(" %s\n", fb_material_name(FB_MATERIAL_UNKNOWN));
        } else {
            int32_t channels[FB_MATERIAL_CHANNELS];
            char *rest = line;
            for (int channel = 0; channel < FB_MATERIAL_CHANNELS; channel++) {
                channels[channel] = (int32_t)strtol(rest, &rest, 10);
            }
            fb_material_step(&material, channels);
            printf("%d %d\n", material.result.index, material.result.score);
        }
    }
    return 0;
}
