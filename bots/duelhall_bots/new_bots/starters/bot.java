// A Duelhall bot that plays every game. Make it your own, starting with `choose` and `rate`.
//
// It reads a line of JSON for each state of the match, and prints a move whenever it is its turn.
// Standard output is for moves alone. Print anything else to standard error, which is its log.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

// This class is not public, so that the file may have any name.
class Bot {
    /** Returns one of the moves in state.get("legal"). */
    static String choose(Json state) {
        long budgetNanos = state.get("budget_ms").integer() * 1_000_000L;
        long deadline = System.nanoTime() + budgetNanos * 8 / 10; // Keep some time spare.
        boolean isTimed = state.get("nodes").isNull(); // A duel by nodes has no time limit.
        // With this seed, a duel can be repeated.
        SplittableRandom random = new SplittableRandom((long) state.get("rng_seed").number);

        String best = null;
        double bestScore = Double.NEGATIVE_INFINITY;
        for (Json move : state.get("legal").items) {
            double score = rate(state, move.text) + random.nextDouble();
            if (score > bestScore) {
                best = move.text;
                bestScore = score;
            }
            if (isTimed && System.nanoTime() > deadline) break;
        }
        // Log only on a clock, as a duel would print thousands of these lines.
        if (!state.get("clock").isNull()) {
            String name = state.get("players").get(state.get("seat").integer()).text;
            int turn = state.get("turn").integer();
            System.err.println("turn " + turn + ": " + name + " chooses " + best);
        }
        return best;
    }

    /** Returns how good a move looks. state.get("view") is the position as you may see it. */
    static double rate(Json state, String move) {
        if (!state.get("game").text.equals("arcomage") || !move.startsWith("play:")) return 0;
        Json me = state.get("view").get("players").get(state.get("seat").integer());
        return me.get("wall").integer() < 10 && move.contains("wall") ? 2 : 1;
    }

    public static void main(String[] args) throws IOException {
        // Java's own choice of encoding depends on the machine.
        System.setOut(new PrintStream(System.out, false, "UTF-8"));
        System.setErr(new PrintStream(System.err, true, "UTF-8"));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Json state = Json.parse(line);
            if (!state.get("legal").items.isEmpty()) {
                System.out.println(choose(state));
                System.out.flush(); // This sends the move.
            }
        }
    }
}

/** Any JSON value, as in state.get("view").get("turn").integer(). What is missing reads as null. */
final class Json {
    double number; // A number. True is 1.
    String text = ""; // A string.
    final List<Json> items = new ArrayList<>(); // The values of an array or an object.
    final List<String> keys = new ArrayList<>(); // The names of an object's items.
    String source = "null"; // The whole value as JSON, to log or to pass on.

    static Json parse(String input) {
        return new JsonParser(input).readAll();
    }

    Json get(String key) {
        return get(keys.indexOf(key));
    }

    Json get(int index) {
        return index >= 0 && index < items.size() ? items.get(index) : new Json();
    }

    int integer() {
        return (int) number;
    }

    boolean isNull() {
        return source.equals("null");
    }

    @Override
    public String toString() {
        return source;
    }
}

/** Reads JSON. You should not need to change it. */
final class JsonParser {
    private final String input;
    private int at;

    JsonParser(String input) {
        this.input = input;
    }

    Json readAll() {
        Json value = readValue();
        skip(" \t\r\n");
        require(at == input.length());
        return value;
    }

    private Json readValue() {
        skip(" \t\r\n");
        int start = at;
        Json value = new Json();
        if (take("{")) {
            while (hasItem(value, "}")) {
                require(take("\""));
                value.keys.add(readString());
                require(take(":"));
                value.items.add(readValue());
            }
        } else if (take("[")) {
            while (hasItem(value, "]")) value.items.add(readValue());
        } else if (take("\"")) {
            value.text = readString();
        } else if (take("true")) {
            value.number = 1;
        } else if (!take("false") && !take("null")) {
            skip("+-.0123456789eE");
            require(at > start);
            value.number = Double.parseDouble(input.substring(start, at));
        }
        value.source = input.substring(start, at);
        return value;
    }

    /** Reads the comma before an item, or else the bracket that ends the parent. */
    private boolean hasItem(Json parent, String bracket) {
        if (take(bracket)) return false;
        require(parent.items.isEmpty() || take(","));
        return true;
    }

    /** Reads what follows an opening quote. */
    private String readString() {
        StringBuilder text = new StringBuilder();
        for (char letter = next(); letter != '"'; letter = next()) {
            text.append(letter == '\\' ? readEscape() : letter);
        }
        return text.toString();
    }

    /** Reads one escape. A character past U+FFFF is a pair of them, as it is a pair of chars. */
    private char readEscape() {
        char letter = next();
        int place = "\"\\/bfnrt".indexOf(letter);
        if (place >= 0) return "\"\\/\b\f\n\r\t".charAt(place);
        require(letter == 'u');
        return (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
    }

    /** Reads the word if it comes next. */
    private boolean take(String word) {
        skip(" \t\r\n");
        if (!input.startsWith(word, at)) return false;
        at += word.length();
        return true;
    }

    private char next() {
        require(at < input.length());
        return input.charAt(at++);
    }

    private void skip(String letters) {
        while (at < input.length() && letters.indexOf(input.charAt(at)) >= 0) at++;
    }

    private void require(boolean isValid) {
        if (!isValid) throw new IllegalArgumentException("bad JSON at character " + at);
    }
}
