#include "base/nearest.h"

enum { LONGEST_WORD = 63, LETTERS_PER_MISTAKE = 4 };

static bool is_same(char left, char right) {
    return g_ascii_tolower(left) == g_ascii_tolower(right);
}

/* The Damerau-Levenshtein distance. Each cell has that of two prefixes. */
static size_t edit_distance(const char *left, const char *right) {
    size_t cells[LONGEST_WORD + 1][LONGEST_WORD + 1], rows = strlen(left), columns = strlen(right);
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = MAX(i, j);
            if (i > 0 && j > 0) {
                least = MIN(cells[i - 1][j], cells[i][j - 1]) + 1;
                least = MIN(least, cells[i - 1][j - 1] + !is_same(left[i - 1], right[j - 1]));
            }
            if (i > 1 && j > 1 && is_same(left[i - 1], right[j - 2]) && is_same(left[i - 2], right[j - 1]))
                least = MIN(least, cells[i - 2][j - 2] + 1);
            cells[i][j] = least;
        }
    }
    return cells[rows][columns];
}

void nearest_consider(Nearest *nearest, const char *word) {
    if (MAX(strlen(nearest->typed), strlen(word)) > LONGEST_WORD) return;
    size_t distance = edit_distance(nearest->typed, word);
    if (distance <= MAX(strlen(word) / LETTERS_PER_MISTAKE, 1) &&
        (!nearest->word || distance < nearest->distance))
        *nearest = (Nearest){nearest->typed, word, distance};
}
