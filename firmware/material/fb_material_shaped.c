/* The default method: logarithms and their trends, and Student's t kernels with axes of their own.
 */
#include "fb_material_fixed.h"
#include "fb_material_network.h"

#if !FB_MATERIAL_PAPER

/* A kernel's penalty is POWER / 2 times the logarithm of WIDTH plus the squared distance. */
#define WIDTH (FB_MATERIAL_TAIL * FB_MATERIAL_AXIS_PER_DEVIATION * FB_MATERIAL_AXIS_PER_DEVIATION)
#define POWER (FB_MATERIAL_TAIL + FB_MATERIAL_AXES)
#define BIT (1 << FB_MATERIAL_SCORE_BITS)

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

/* The squared distance, summed axis by axis only until it is over `limit`. */
static int32_t distance_to(const int16_t point[FB_MATERIAL_AXES], unsigned pattern, int32_t limit) {
    const int16_t *centre = fb_material_tables.patterns[pattern];
    const int16_t *weight = fb_material_tables.shapes[pattern];
    const uint8_t shift = fb_material_tables.shape_shifts[pattern];
    int32_t gaps[FB_MATERIAL_AXES];
    int32_t distance = 0;
    /* Nearly all of the time goes here. Unrolled, a weight takes two instructions. */
#pragma GCC unroll 32
    for (unsigned axis = 0; axis < FB_MATERIAL_AXES; axis++) {
        gaps[axis] = point[axis] - centre[axis];
        int64_t sum = 0;
#pragma GCC unroll 32
        for (unsigned feature = 0; feature <= axis; feature++) {
            sum += (int64_t)*weight++ * gaps[feature];
        }
        const int32_t along = fb_material_clamp(sum >> shift, FB_MATERIAL_AXIS_LIMIT);
        distance += along * along;
        if (distance > limit) {
            break;
        }
    }
    return distance;
}

int32_t fb_material_distance(const int16_t point[FB_MATERIAL_AXES], unsigned pattern) {
    return distance_to(point, pattern, INT32_MAX);
}

int32_t fb_material_penalty(int32_t distance) {
    return (POWER * fb_material_log2(WIDTH + distance)) >>
           (1 + FB_MATERIAL_LOG_BITS - FB_MATERIAL_SCORE_BITS);
}

/* A squared distance beyond which the penalty is at least `penalty`. */
static int32_t distance_for(int32_t penalty) {
    if (penalty < 0) {
        return 0;
    }
    /* One step more for this division's rounding, and one for that of fb_material_log2. */
    const uint32_t logarithm = 2 * (uint32_t)penalty / POWER + 2;
    if (logarithm / BIT >= 31) {
        return INT32_MAX;
    }
    /* Between two powers of two, the straight line lies above the curve. */
    const uint32_t power = UINT32_C(1) << (logarithm / BIT);
    return (int32_t)(power + power / BIT * (logarithm % BIT)) - WIDTH;
}

bool fb_material_is_far(const int16_t point[FB_MATERIAL_AXES], unsigned pattern, int32_t penalty,
                        int32_t distance) {
    const int32_t needed = distance_for(penalty);
    const int32_t limit = needed > distance ? needed : distance;
    return distance_to(point, pattern, limit) > limit;
}

#endif
