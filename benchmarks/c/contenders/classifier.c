/* Our classifier, from unbinned features to both scores and the class. */
#include "contender.h"
#include "fb_classifier.h"

static int16_t scores[2];

int32_t contender_answer(const void *row) {
    return fb_classifier_run(row, scores);
}
