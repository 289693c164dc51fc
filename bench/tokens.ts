// `npm run bench -- tokens [FILE…]`: the estimate's error against real tokenizers, and its speed beside o200k's.
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { estimateTokens } from '../src/tokens/estimate.js'
import { heldOutSamples } from './tokens/samples.js'
import { type Counter, loadTokenizers } from './tokens/tokenizers.js'

const { deepseek, o200k } = await loadTokenizers()
const files = process.argv.slice(2).map((file): [string, string] => [basename(file), readFileSync(file, 'utf8')])
const samples = [...heldOutSamples(), ...files]
const percent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero' })

console.log('| Text | Estimate | Against DeepSeek V3 | Against o200k |\n|---|--:|--:|--:|')
for (const [name, text] of samples) {
  const estimate = estimateTokens(text)
  const errors = [deepseek, o200k].map((count) => percent.format(estimate / count(text) - 1))
  console.log(`| ${name} | ${estimate} | ${errors.join(' | ')} |`)
}

function milliseconds(count: Counter, text: string): string {
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now()
    count(text)
    return performance.now() - start
  })
  return `${Math.min(...times).toFixed(2)} ms`
}

const mixed = samples.map(([, text]) => text).join('')
const small = mixed.slice(0, 50_000)
console.log(`\n50 KB: ${milliseconds(estimateTokens, small)} (o200k: ${milliseconds(o200k, small)})`)
console.log(`64 MB: ${milliseconds(estimateTokens, mixed.repeat(Math.ceil(64e6 / mixed.length)))}`)
