import { readFileSync } from 'node:fs'

const currencies = JSON.parse(readFileSync(new URL('../config/currencies.json', import.meta.url), 'utf8'))

export function convert(cents, code) {
  const { rate, digits } = currencies[code]
  return { amount: ((cents / 100) * rate).toFixed(digits), currency: code }
}
