// A Duelhall bot that plays every game. Make it your own, starting with `choose` and `rate`.
//
// It reads a line of JSON for each state of the match, and prints a move whenever it is its turn.
// Standard output is for moves alone. Print anything else to standard error, which is its log.

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

// Any JSON value, as in state["view"]["turn"].integer(). Whatever is missing reads as null.
struct Json {
    double number = 0;              // A number. True is 1.
    std::string text;               // A string, in UTF-8.
    std::vector<Json> items;        // The values of an array or an object.
    std::vector<std::string> keys;  // The names of an object's items.
    std::string source = "null";    // The whole value as JSON, to log or to pass on.

    const Json& operator[](const std::string& key) const;
    const Json& operator[](std::size_t index) const;
    int integer() const { return static_cast<int>(number); }
    bool is_null() const { return source == "null"; }
};

double rate(const Json& state, const std::string& move);

// Returns one of the moves in state["legal"].
std::string choose(const Json& state) {
    using Clock = std::chrono::steady_clock;
    const auto budget = std::chrono::milliseconds(state["budget_ms"].integer());
    const auto deadline = Clock::now() + budget * 0.8;  // Keep some time spare.
    const bool is_timed = state["nodes"].is_null();  // A duel by nodes has no time limit.
    // With this seed, a duel can be repeated.
    std::mt19937_64 generator(static_cast<std::uint64_t>(state["rng_seed"].number));
    std::uniform_real_distribution<double> random(0, 1);

    std::string best;
    double best_score = -HUGE_VAL;
    for (const Json& move : state["legal"].items) {
        const double score = rate(state, move.text) + random(generator);
        if (score > best_score) {
            best = move.text;
            best_score = score;
        }
        if (is_timed && Clock::now() > deadline) break;
    }
    // Log only on a clock, as a duel would print thousands of these lines.
    if (!state["clock"].is_null()) {
        const std::string& name = state["players"][state["seat"].integer()].text;
        const int turn = state["turn"].integer();
        std::cerr << "turn " << turn << ": " << name << " chooses " << best << "\n";
    }
    return best;
}

// Returns how good a move looks. state["view"] is the position as you may see it.
double rate(const Json& state, const std::string& move) {
    if (state["game"].text != "arcomage" || move.find("play:") != 0) return 0;
    const Json& me = state["view"]["players"][state["seat"].integer()];
    return me["wall"].integer() < 10 && move.find("wall") != std::string::npos ? 2 : 1;
}

Json parse_json(const std::string& text);

int main() {
    std::ios::sync_with_stdio(false);  // Reading is faster without it.
    for (std::string line; std::getline(std::cin, line);) {
        const Json state = parse_json(line);
        if (!state["legal"].items.empty()) {
            std::cout << choose(state) << std::endl;  // std::endl flushes, which sends the move.
        }
    }
}

// The rest of this file reads JSON. You should not need to change it.

const Json& Json::operator[](std::size_t index) const {
    static const Json null{};
    return index < items.size() ? items[index] : null;
}

const Json& Json::operator[](const std::string& key) const {
    for (std::size_t index = 0; index < keys.size(); ++index) {
        if (keys[index] == key) return items[index];
    }
    return (*this)[items.size()];
}

class JsonParser {
public:
    explicit JsonParser(const std::string& text) : input(text) {}

    Json read_all() {
        Json value = read_value();
        skip_spaces();
        require(at == input.size());
        return value;
    }

private:
    const std::string& input;
    std::size_t at = 0;

    Json read_value() {
        skip_spaces();
        const std::size_t start = at;
        Json value;
        if (take("{")) {
            while (has_item(value, "}")) {
                require(take("\""));
                value.keys.push_back(read_string());
                require(take(":"));
                value.items.push_back(read_value());
            }
        } else if (take("[")) {
            while (has_item(value, "]")) value.items.push_back(read_value());
        } else if (take("\"")) {
            value.text = read_string();
        } else if (take("true")) {
            value.number = 1;
        } else if (!take("false") && !take("null")) {
            char* end = nullptr;
            value.number = std::strtod(input.c_str() + at, &end);
            at = static_cast<std::size_t>(end - input.c_str());
            require(at > start);
        }
        value.source = input.substr(start, at - start);
        return value;
    }

    // Reads the comma before an item, or else the bracket that ends `parent`.
    bool has_item(const Json& parent, const char* bracket) {
        if (take(bracket)) return false;
        require(parent.items.empty() || take(","));
        return true;
    }

    // Reads what follows an opening quote.
    std::string read_string() {
        std::string text;
        for (char letter = next(); letter != '"'; letter = next()) {
            if (letter != '\\') {
                text += letter;
            } else if ((letter = next()) == 'u') {
                text += to_utf8(read_code_point());
            } else {
                const std::size_t place = std::string("\"\\/bfnrt").find(letter);
                require(place != std::string::npos);
                text += "\"\\/\b\f\n\r\t"[place];
            }
        }
        return text;
    }

    // Reads the digits of a \u escape. A character past U+FFFF is written as a pair of them.
    unsigned long read_code_point() {
        const unsigned long high = read_hex();
        if (high < 0xD800 || high > 0xDFFF) return high;
        if (high < 0xDC00 && input.compare(at, 2, "\\u") == 0) {
            at += 2;
            const unsigned long low = read_hex();
            if (low >> 10 == 0xDC00 >> 10) return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
            at -= 6;
        }
        return 0xFFFD;  // Half a pair is no character.
    }

    unsigned long read_hex() {
        const std::string digits{next(), next(), next(), next()};
        require(digits.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos);
        return std::stoul(digits, nullptr, 16);
    }

    static std::string to_utf8(unsigned long code) {
        const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        const unsigned long first[] = {0x00, 0xC0, 0xE0, 0xF0};
        std::string bytes(1, static_cast<char>(first[extra] | (code >> (6 * extra))));
        for (int left = extra - 1; left >= 0; --left) {
            bytes += static_cast<char>(0x80 | ((code >> (6 * left)) & 0x3F));
        }
        return bytes;
    }

    // Reads `word` if it comes next.
    bool take(const std::string& word) {
        skip_spaces();
        if (input.compare(at, word.size(), word) != 0) return false;
        at += word.size();
        return true;
    }

    char next() {
        require(at < input.size());
        return input[at++];
    }

    void skip_spaces() {
        at = input.find_first_not_of(" \t\r\n", at);
        if (at == std::string::npos) at = input.size();
    }

    void require(bool is_valid) const {
        if (!is_valid) throw std::runtime_error("bad JSON at byte " + std::to_string(at));
    }
};

Json parse_json(const std::string& text) { return JsonParser(text).read_all(); }
