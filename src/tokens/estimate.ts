import { priceOf } from './scan.js'

/** Longer text is sampled, so that no estimate takes more than about 10 ms. */
const WINDOWS = 256
const WINDOW_LENGTH = 2048
const GOLDEN_RATIO = 0.618034

/** One window from each equal slice, at an offset that varies so that it cannot fall in step with the text. */
function sampledPrice(text: string): number {
  const slice = text.length / WINDOWS
  let total = 0
  for (let index = 0; index < WINDOWS; index++) {
    const start = Math.floor(index * slice + ((index * GOLDEN_RATIO) % 1) * (slice - WINDOW_LENGTH))
    total += priceOf(text, start, start + WINDOW_LENGTH)
  }
  return (total * slice) / WINDOW_LENGTH
}

/** An estimate of how many tokens a model's tokenizer would make of `text`. Zero only for empty text. */
export function estimateTokens(text: string): number {
  if (text === '') return 0
  const price = text.length > WINDOWS * WINDOW_LENGTH ? sampledPrice(text) : priceOf(text, 0, text.length)
  return Math.max(1, Math.round(price))
}

/**
 * The same from every `step`th line. Two layouts of one text are then sampled at the same lines, so the difference
 * between their estimates is far more exact than either.
 */
export function estimateByLines(text: string, step: number): number {
  if (step === 1) return estimateTokens(text)
  let [price, chars] = [0, 0]
  for (let start = 0, line = 0; start < text.length; line++) {
    const end = text.indexOf('\n', start) + 1 || text.length
    if (line % step === 0) {
      price += priceOf(text, start, end)
      chars += end - start
    }
    start = end
  }
  // Where a few lines hold most of the text, the sample may have missed them all.
  return chars * step * 2 < text.length ? estimateTokens(text) : Math.round((price * text.length) / (chars || 1))
}
