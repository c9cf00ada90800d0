/* Runs a contender on the host, through ctypes. */
#include "contender.h"

void answer_all(const char *rows, int32_t count, int32_t row_bytes, int32_t *answers) {
    for (int32_t index = 0; index < count; index++) {
        answers[index] = contender_answer(rows + index * row_bytes);
    }
}
