/* The twin of trainer/reference/classifier.py. */
#include "fb_classifier.h"

#if FB_MODEL_FORMAT != 1
#error "fb_model.h comes from another release of firebayes: generate it again"
#endif

/* Clamps to a table of 2^bits entries. A Cortex-M3 shifts and clamps in one instruction. */
#if defined(__ARM_FEATURE_SAT) && defined(__GNUC__)
#define CLAMP(bin, bits) __builtin_arm_usat(bin, bits)
#else
#define CLAMP(bin, bits) ((bin) < 0 ? 0 : (bin) >> (bits) ? (1 << (bits)) - 1 : (bin))
#endif

/* The constants fold away, and the look-ups stand in a row without a loop or a branch. */
#define ADD_ENTRY(feature, origin, multiplier, shift, bits, start)                                 \
    sum += (fb_model_tables + (start))[CLAMP(                                                      \
        (((int32_t)features[feature] - (origin)) * (multiplier)) >> (shift), bits)];

uint8_t fb_classifier_run(const int16_t features[FB_FEATURES], int16_t scores[2]) {
    /* An entry is SF + 65536 * OF, so one addition serves both scores. */
    uint32_t sum = 0;
    FB_MODEL_TABLES(ADD_ENTRY)
    int32_t sf = (int16_t)sum;
    int32_t of = (int32_t)(sum - (uint32_t)sf) >> 16;
    scores[0] = (int16_t)sf;
    scores[1] = (int16_t)of;
    if (of > (sf > 0 ? sf : 0)) {
        return FB_CLASS_OF;
    }
    return sf > 0 ? FB_CLASS_SF : FB_CLASS_NF;
}
