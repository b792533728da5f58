// Checks a match's revealed seed against its commitment. SHA-256 is implemented here, because
// `crypto.subtle` is missing over plain HTTP.

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) >>> 0;
const ROUND_CONSTANTS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));

/** @type {(word: number, ...turns: number[]) => number} */
const rotations = (word, ...turns) =>
  turns.reduce((mixed, bits) => mixed ^ ((word >>> bits) | (word << (32 - bits))), 0);

/** @param {string} text */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const data = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  data.setUint32(padded.length - 4, bytes.length * 8);
  let hash = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
  for (let block = 0; block < padded.length; block += 64) {
    const w = Array.from({ length: 16 }, (_, index) => data.getUint32(block + 4 * index));
    for (let i = 16; i < 64; i++) {
      const early = rotations(w[i - 15], 7, 18) ^ (w[i - 15] >>> 3);
      const late = rotations(w[i - 2], 17, 19) ^ (w[i - 2] >>> 10);
      w[i] = (w[i - 16] + early + w[i - 7] + late) | 0;
    }
    const mixed = w.reduce(([a, b, c, d, e, f, g, h], word, i) => {
      const first = h + rotations(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + word;
      const second = rotations(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
      return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }, hash);
    hash = hash.map((word, index) => (word + mixed[index]) >>> 0);
  }
  return hash.map((word) => word.toString(16).padStart(8, "0")).join("");
}

/** @param {State} last @param {string} commitment The one that the page first received. */
export function seedMatchesCommitment({ seed, match, rules, options }, commitment) {
  const canonical = JSON.stringify(options, Object.keys(options).sort());
  return sha256(["duelhall-seed-v1", seed, match, rules, canonical].join("\n")) === commitment;
}
