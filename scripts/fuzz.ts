// `npm run fuzz -- NAME [SECONDS] [FIRST_SEED]` tries one seed after another on `test/fuzz/NAME.fuzz.ts`.
import { readdirSync } from 'node:fs'
import { bundle } from './bundle.js'

const SUFFIX = '.fuzz.ts'
const MAX_FINDS = 5
const folder = new URL('../test/fuzz/', import.meta.url)
const names = readdirSync(folder).flatMap((file) => (file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : []))
const [name = '', seconds = '600', firstSeed = String(Date.now() % 1e9)] = process.argv.slice(2)
if (!names.includes(name) || !(Number(seconds) > 0) || !/^\d+$/.test(firstSeed)) {
  console.error(`Usage: npm run fuzz -- ${names.join('|')} [SECONDS] [FIRST_SEED]`)
  process.exit(2)
}

await bundle()
const target: { default(seed: number): unknown } = await import(new URL(name + SUFFIX, folder).href)
const started = Date.now()
let cases = 0
let finds = 0
for (; Date.now() - started < Number(seconds) * 1000 && finds < MAX_FINDS; cases++) {
  const seed = Number(firstSeed) + cases
  try {
    await target.default(seed)
  } catch (error) {
    finds++
    console.error(`Seed ${seed}:`, error)
  }
}
console.log(
  `${name}: ${cases} cases from seed ${firstSeed} in ${Math.round((Date.now() - started) / 1000)} s, ${finds} finds`,
)
process.exit(finds > 0 ? 1 : 0)
