import fc from 'fast-check'
import { contexts, queries, texts } from '../support/scan-cases.js'
import { assertLikeRipgrep } from '../support/scan-oracle.js'

/** Compares the compiler, both kernels and the span finder with ripgrep on one generated pattern and file. */
export default function fuzzDfa(seed: number): void {
  fc.assert(fc.property(queries, texts, contexts, assertLikeRipgrep), {
    seed,
    numRuns: 1,
    unbiased: true,
    endOnFailure: true,
  })
}
