/* The default method: logarithms and their trends, and Student's t kernels with axes of their own.
 */
#include "fb_material_fixed.h"
#include "fb_material_network.h"

#if !FB_MATERIAL_PAPER

#if FB_MATERIAL_TREND
static int32_t follow(int32_t average, int32_t value, int shift) {
    return average + ((value - average + (1 << (shift - 1))) >> shift);
}
#endif

void fb_material_locate(fb_material *material, int16_t point[FB_MATERIAL_AXES]) {
    for (unsigned channel = 0; channel < FB_MATERIAL_CHANNELS; channel++) {
        const int32_t raised = material->held[channel] + fb_material_tables.offsets[channel];
        int32_t level = fb_material_log2(raised > 1 ? raised : 1);
#if FB_MATERIAL_TREND
        if (material->rows == 0) {
            material->level[channel] = level;
            material->slow[channel] = level;
        }
        level = follow(material->level[channel], level, FB_MATERIAL_LEVEL_SHIFT);
        material->level[channel] = level;
        material->slow[channel] = follow(material->slow[channel], level, FB_MATERIAL_TREND_SHIFT);
        const unsigned trend = FB_MATERIAL_CHANNELS + channel;
        point[trend] = fb_material_narrow(level - material->slow[channel], trend);
#endif
        point[channel] = fb_material_narrow(level, channel);
    }
}

int32_t fb_material_distance(const int16_t point[FB_MATERIAL_AXES], unsigned pattern) {
    const int16_t *centre = fb_material_tables.patterns[pattern];
    const int16_t *weight = fb_material_tables.shapes[pattern];
    const uint8_t shift = fb_material_tables.shape_shifts[pattern];
    int32_t gaps[FB_MATERIAL_AXES];
    int32_t distance = 0;
    for (unsigned axis = 0; axis < FB_MATERIAL_AXES; axis++) {
        gaps[axis] = point[axis] - centre[axis];
        int64_t sum = 0;
        for (unsigned feature = 0; feature <= axis; feature++) {
            sum += (int64_t)*weight++ * gaps[feature];
        }
        const int32_t along = fb_material_clamp(sum >> shift, FB_MATERIAL_AXIS_LIMIT);
        distance += along * along;
    }
    return distance;
}

int32_t fb_material_penalty(int32_t distance) {
    const int32_t width =
        FB_MATERIAL_TAIL * FB_MATERIAL_AXIS_PER_DEVIATION * FB_MATERIAL_AXIS_PER_DEVIATION;
    return ((FB_MATERIAL_TAIL + FB_MATERIAL_AXES) * fb_material_log2(width + distance)) >>
           (1 + FB_MATERIAL_LOG_BITS - FB_MATERIAL_SCORE_BITS);
}

#endif
