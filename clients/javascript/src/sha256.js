// SHA-256, as in FIPS 180-4. A browser has its own only on secure pages.

const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
const fractionBits = (root) => ((root % 1) * 2 ** 32) | 0;
const FIRST_HASH = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const CUBE_ROOTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));
const rotated = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** Of a text's UTF-8, in hexadecimal. */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const view = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  view.setUint32(padded.length - 4, 8 * bytes.length);
  let hash = FIRST_HASH;
  for (let start = 0; start < padded.length; start += 64) {
    hash = compress(hash, Array.from({ length: 16 }, (_, place) => view.getInt32(start + 4 * place)));
  }
  return hash.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

function compress(hash, words) {
  for (let step = 16; step < 64; step++) {
    const [far, near] = [words[step - 15], words[step - 2]];
    const mixed = (rotated(far, 7) ^ rotated(far, 18) ^ (far >>> 3)) + (rotated(near, 17) ^ rotated(near, 19) ^ (near >>> 10));
    words.push((words[step - 16] + words[step - 7] + mixed) | 0);
  }
  let [a, b, c, d, e, f, g, h] = hash;
  for (const [step, word] of words.entries()) {
    const first = h + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + ((e & f) ^ (~e & g)) + CUBE_ROOTS[step] + word;
    const second = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((word, place) => (word + hash[place]) | 0);
}
