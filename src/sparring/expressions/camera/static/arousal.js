// Arousal during a round. signals/emotions.py finds the same for stored rounds, and explains the numbers.

const EMOTIONS = {
  happiness: { arousal: 0.7, weights: { au6: 1, au12: 4 } },
  sadness: { arousal: 0, weights: { au1: 1, au4: 1, au15: 2 } },
  surprise: { arousal: 1, weights: { au1: 1, au2: 1, au5: 1, au26: 1 } },
  fear: { arousal: 1, weights: { au1: 1, au2: 1, au4: 1, au5: 1, au7: 1, au20: 3, au26: 1 } },
  anger: { arousal: 1, weights: { au4: 5, au5: 1, au7: 2, au23: 2 } },
  disgust: { arousal: 0.5, weights: { au9: 2, au15: 1 } },
};
const WEAKER_SHARE = 0.5; // the share of its strength that an emotion keeps while another is stronger

/** From 0 to 1, given the strengths of all twelve units. */
export function arousalOf(units) {
  const emotions = Object.values(EMOTIONS).map(({ arousal, weights }) => ({ arousal, strength: weightedMean(weights, units) }));
  const strongest = Math.max(...emotions.map(({ strength }) => strength));
  return Math.max(...emotions.map(({ arousal, strength }) => arousal * (strength < strongest ? WEAKER_SHARE * strength : strength)));
}

function weightedMean(weights, units) {
  const total = (part) => Object.entries(weights).reduce((sum, [unit, weight]) => sum + weight * part(unit), 0);
  return total((unit) => units[unit]) / total(() => 1);
}
