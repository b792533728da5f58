// A Duelhall bot that plays every game. Make it your own, starting with `choose` and `rate`.
//
// It reads a line of JSON for each state of the match, and prints a move whenever it is its turn.
// Standard output is for moves alone. Print anything else to standard error, which is its log.

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Any JSON value, as in field(field(state, "view"), "turn")->number.
typedef struct Json {
    double number;       // A number. True is 1.
    char *text;          // A string, in UTF-8. It is NULL for any other value.
    char *key;           // This value's name, if it is in an object.
    struct Json *items;  // The values of an array or an object,
    int count;           // and how many there are.
    bool is_null;
} Json;

// Whatever is missing reads as null.
const Json *field(const Json *object, const char *key);
const Json *item(const Json *array, int index);
Json parse_json(const char *text);
void free_json(Json *value);

char *read_line(FILE *file);
double random_fraction(uint64_t *seed);
double rate(const Json *state, const char *move);

// Returns one of the moves in the state's "legal".
const char *choose(const Json *state) {
    double budget = field(state, "budget_ms")->number / 1000 * CLOCKS_PER_SEC;
    double deadline = (double)clock() + 0.8 * budget;  // Keep some time spare.
    bool is_timed = field(state, "nodes")->is_null;  // A duel by nodes has no time limit.
    // With this seed, a duel can be repeated.
    uint64_t seed = (uint64_t)field(state, "rng_seed")->number;

    const Json *legal = field(state, "legal");
    const char *best = item(legal, 0)->text;
    double best_score = -HUGE_VAL;
    for (int index = 0; index < legal->count; index++) {
        const char *move = item(legal, index)->text;
        double score = rate(state, move) + random_fraction(&seed);
        if (score > best_score) {
            best = move;
            best_score = score;
        }
        if (is_timed && (double)clock() > deadline) break;
    }
    // Log only on a clock, as a duel would print thousands of these lines.
    if (!field(state, "clock")->is_null) {
        const char *name = item(field(state, "players"), (int)field(state, "seat")->number)->text;
        fprintf(stderr, "turn %.0f: %s chooses %s\n", field(state, "turn")->number, name, best);
    }
    return best;
}

// Returns how good a move looks. The state's "view" is the position as you may see it.
double rate(const Json *state, const char *move) {
    if (strcmp(field(state, "game")->text, "arcomage") != 0) return 0;
    if (strncmp(move, "play:", 5) != 0) return 0;
    int seat = (int)field(state, "seat")->number;
    const Json *me = item(field(field(state, "view"), "players"), seat);
    return field(me, "wall")->number < 10 && strstr(move, "wall") ? 2 : 1;
}

int main(void) {
    for (char *line = read_line(stdin); line; line = read_line(stdin)) {
        Json state = parse_json(line);
        if (field(&state, "legal")->count > 0) {
            puts(choose(&state));
            fflush(stdout);  // This sends the move.
        }
        free_json(&state);
        free(line);
    }
    return 0;
}

// The rest of this file makes random numbers and reads JSON. You should not need to change it.

// Returns a number from 0 up to 1, by the generator SplitMix64, and advances the seed.
double random_fraction(uint64_t *seed) {
    uint64_t mixed = *seed += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBu;
    return (double)((mixed ^ (mixed >> 31)) >> 11) / 0x1p53;
}

static void require(bool holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "%s\n", problem);
    exit(1);
}

static void *resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    require(memory != NULL, "out of memory");
    return memory;
}

// Returns the next line, for the caller to free, or NULL at the end of the file.
char *read_line(FILE *file) {
    char *line = NULL;
    size_t length = 0;
    do {
        line = resize(line, length + 4096);
        if (!fgets(line + length, 4096, file)) break;
        length += strlen(line + length);
    } while (length > 0 && line[length - 1] != '\n');
    if (length > 0) return line;
    free(line);
    return NULL;
}

const Json *item(const Json *array, int index) {
    static const Json null = {.is_null = true};
    return index >= 0 && index < array->count ? &array->items[index] : &null;
}

const Json *field(const Json *object, const char *key) {
    for (int index = 0; index < object->count; index++) {
        const Json *value = &object->items[index];
        if (value->key && strcmp(value->key, key) == 0) return value;
    }
    return item(object, -1);
}

void free_json(Json *value) {
    for (int index = 0; index < value->count; index++) free_json(&value->items[index]);
    free(value->items);
    free(value->text);
    free(value->key);
}

// Reads `word` if it comes next. Like the functions below, it moves `at` past what it reads.
static bool take(const char **at, const char *word) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

static unsigned long read_hex(const char **at) {
    require(strspn(*at, "0123456789abcdefABCDEF") >= 4, "bad JSON: \\u needs four digits");
    char digits[5] = {0};
    memcpy(digits, *at, 4);
    *at += 4;
    return strtoul(digits, NULL, 16);
}

// Reads the digits of a \u escape. A character past U+FFFF is written as a pair of them.
static unsigned long read_code_point(const char **at) {
    unsigned long high = read_hex(at);
    if (high < 0xD800 || high > 0xDFFF) return high;
    if (high < 0xDC00 && strncmp(*at, "\\u", 2) == 0) {
        *at += 2;
        unsigned long low = read_hex(at);
        if (low >> 10 == 0xDC00 >> 10) return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
        *at -= 6;
    }
    return 0xFFFD;  // Half a pair is no character.
}

// Writes a character at `end`, and returns the new end.
static char *write_utf8(char *end, unsigned long code) {
    static const unsigned long first[] = {0x00, 0xC0, 0xE0, 0xF0};
    int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *end++ = (char)(first[extra] | (code >> (6 * extra)));
    while (extra-- > 0) *end++ = (char)(0x80 | ((code >> (6 * extra)) & 0x3F));
    return end;
}

// Reads what follows an opening quote.
static char *read_string(const char **at) {
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *quote = *at;
    for (; *quote != '"'; quote++) {
        if (*quote == '\\') quote++;
        require(*quote != '\0', "bad JSON: a string does not end");
    }
    char *text = resize(NULL, (size_t)(quote - *at) + 1), *end = text;
    while (*at < quote) {
        char letter = *(*at)++;
        if (letter != '\\') {
            *end++ = letter;
        } else if ((letter = *(*at)++) == 'u') {
            end = write_utf8(end, read_code_point(at));
        } else {
            const char *escape = strchr(escapes, letter);
            require(escape != NULL, "bad JSON: an unknown escape");
            *end++ = meanings[escape - escapes];
        }
    }
    *end = '\0';
    *at = quote + 1;
    return text;
}

static Json read_value(const char **at) {
    Json value = {.number = 0};
    bool is_object = take(at, "{");
    if (is_object || take(at, "[")) {
        while (!take(at, is_object ? "}" : "]")) {
            require(value.count == 0 || take(at, ","), "bad JSON: a comma is missing");
            char *key = is_object && take(at, "\"") ? read_string(at) : NULL;
            require(!is_object || (key && take(at, ":")), "bad JSON: a name is missing");
            value.items = resize(value.items, (size_t)(value.count + 1) * sizeof(Json));
            value.items[value.count] = read_value(at);
            value.items[value.count++].key = key;
        }
    } else if (take(at, "\"")) {
        value.text = read_string(at);
    } else if (take(at, "true")) {
        value.number = 1;
    } else if (take(at, "null")) {
        value.is_null = true;
    } else if (!take(at, "false")) {
        char *end;
        value.number = strtod(*at, &end);
        require(end > *at, "bad JSON: a value is missing");
        *at = end;
    }
    return value;
}

// Returns the value of a JSON text, for the caller to pass to free_json.
Json parse_json(const char *text) {
    Json value = read_value(&text);
    require(text[strspn(text, " \t\r\n")] == '\0', "bad JSON: more follows the value");
    return value;
}
