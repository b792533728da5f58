// A Duelhall bot that plays every game. Make it your own, starting with `choose` and `rate`.
//
// It reads a line of JSON for each state of the match, and prints a move whenever it is its turn.
// Standard output is for moves alone. Print anything else to standard error, which is its log.

use std::io::{self, BufRead, Write};
use std::ops::Index;
use std::time::{Duration, Instant};

/// Returns one of the moves in `state["legal"]`.
fn choose(state: &Json) -> String {
    let budget = Duration::from_millis(state["budget_ms"].number as u64);
    let deadline = Instant::now() + budget * 8 / 10; // Keep some time spare.
    let is_timed = state["nodes"].is_null(); // A duel by nodes has no time limit.

    // With this seed, a duel can be repeated.
    let mut random = Random(state["rng_seed"].number as u64);
    let mut best = ("", f64::MIN);
    for legal in &state["legal"].items {
        let score = rate(state, &legal.text) + random.fraction();
        if score > best.1 {
            best = (&legal.text, score);
        }
        if is_timed && Instant::now() > deadline {
            break;
        }
    }
    // Log only on a clock, as a duel would print thousands of these lines.
    if !state["clock"].is_null() {
        let name = &state["players"][state["seat"].number as usize].text;
        eprintln!("turn {}: {} chooses {}", state["turn"].number, name, best.0);
    }
    best.0.to_string()
}

/// Returns how good a move looks. `state["view"]` is the position as you may see it.
fn rate(state: &Json, legal: &str) -> f64 {
    if state["game"].text != "arcomage" || !legal.starts_with("play:") {
        return 0.0;
    }
    let me = &state["view"]["players"][state["seat"].number as usize];
    if me["wall"].number < 10.0 && legal.contains("wall") {
        2.0
    } else {
        1.0
    }
}

fn main() -> io::Result<()> {
    let input = io::stdin();
    for line in input.lock().lines() {
        let state = Json::parse(&line?);
        if !state["legal"].items.is_empty() {
            println!("{}", choose(&state));
            io::stdout().flush()?; // This sends the move.
        }
    }
    Ok(())
}

/// Any JSON value, as in `state["view"]["turn"].number`. Whatever is missing reads as null.
#[derive(Clone, Debug, Default)]
pub struct Json {
    /// A number. True is 1.
    pub number: f64,
    /// A string.
    pub text: String,
    /// The values of an array or an object.
    pub items: Vec<Json>,
    /// The names of an object's items.
    pub keys: Vec<String>,
    /// The whole value as JSON, to log or to pass on.
    pub source: String,
}

impl Json {
    pub fn parse(input: &str) -> Json {
        let mut parser = Parser { rest: input };
        let value = parser.read_value();
        parser.require(parser.rest.trim().is_empty());
        value
    }

    pub fn is_null(&self) -> bool {
        self.source.is_empty() || self.source == "null"
    }
}

// The rest of this file makes random numbers and reads JSON. You should not need to change it.

/// The generator SplitMix64, as the standard library has none.
struct Random(u64);

impl Random {
    /// Returns a number from 0 up to 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) >> 11) as f64 / (1u64 << 53) as f64
    }
}

static NULL: Json = Json {
    number: 0.0,
    text: String::new(),
    items: Vec::new(),
    keys: Vec::new(),
    source: String::new(),
};

impl Index<usize> for Json {
    type Output = Json;

    fn index(&self, index: usize) -> &Json {
        self.items.get(index).unwrap_or(&NULL)
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let place = self.keys.iter().position(|name| name == key);
        place.map_or(&NULL, |index| &self.items[index])
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn read_value(&mut self) -> Json {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let mut value = Json::default();
        if self.take("{") {
            while self.has_item(&value, "}") {
                self.expect("\"");
                value.keys.push(self.read_string());
                self.expect(":");
                value.items.push(self.read_value());
            }
        } else if self.take("[") {
            while self.has_item(&value, "]") {
                value.items.push(self.read_value());
            }
        } else if self.take("\"") {
            value.text = self.read_string();
        } else if self.take("true") {
            value.number = 1.0;
        } else if !self.take("false") && !self.take("null") {
            self.rest = start.trim_start_matches(|letter| "+-.0123456789eE".contains(letter));
            let number = start[..start.len() - self.rest.len()].parse();
            self.require(number.is_ok());
            value.number = number.unwrap_or_default();
        }
        value.source = start[..start.len() - self.rest.len()].to_string();
        value
    }

    /// Reads the comma before an item, or else the bracket that ends `parent`.
    fn has_item(&mut self, parent: &Json, bracket: &str) -> bool {
        if self.take(bracket) {
            return false;
        }
        if !parent.items.is_empty() {
            self.expect(",");
        }
        true
    }

    /// Reads what follows an opening quote.
    fn read_string(&mut self) -> String {
        // An escape is a unit of UTF-16, so a character past U+FFFF is written as a pair of them.
        let mut units = Vec::new();
        loop {
            match self.read_char() {
                '"' => return String::from_utf16_lossy(&units),
                '\\' => units.push(self.read_escape()),
                letter => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
            }
        }
    }

    fn read_escape(&mut self) -> u16 {
        let letter = self.read_char();
        if let Some(place) = "\"\\/bfnrt".find(letter) {
            return u16::from(b"\"\\/\x08\x0C\n\r\t"[place]);
        }
        let digits: String = (0..4).map(|_| self.read_char()).collect();
        let unit = u16::from_str_radix(&digits, 16);
        self.require(letter == 'u' && unit.is_ok());
        unit.unwrap_or_default()
    }

    fn read_char(&mut self) -> char {
        self.require(!self.rest.is_empty());
        let mut letters = self.rest.chars();
        let letter = letters.next().unwrap_or_default();
        self.rest = letters.as_str();
        letter
    }

    /// Reads `word` if it comes next.
    fn take(&mut self, word: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(word);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, word: &str) {
        let is_next = self.take(word);
        self.require(is_next);
    }

    fn require(&self, is_valid: bool) {
        assert!(is_valid, "bad JSON before {:.40}", self.rest);
    }
}
