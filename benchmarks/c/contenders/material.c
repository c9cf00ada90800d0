/* Our material model, from readings to the answer. */
#include "contender.h"
#include "fb_material.h"

typedef struct {
    int32_t starts_recording;
    int32_t channels[FB_MATERIAL_CHANNELS];
} material_row;

static fb_material material;

void contender_prepare(const void *row) {
    if (((const material_row *)row)->starts_recording) {
        fb_material_init(&material);
    }
}

int32_t contender_answer(const void *row) {
    fb_material_step(&material, ((const material_row *)row)->channels);
    return material.result.index;
}
