// `npm run bench -- NAME [ARGS]` runs `bench/NAME.ts`. Without a name it runs the search benchmark.
import { existsSync, readdirSync } from 'node:fs'
import { bundle } from '../scripts/bundle.js'

const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.ts') && file !== 'main.ts')
  .map((file) => file.slice(0, -3))
const first = process.argv[2]
const named = first !== undefined && names.includes(first)

if (named || first === undefined || existsSync(first)) {
  const name = named ? process.argv.splice(2, 1)[0] : 'search'
  await bundle()
  await import(`./${name}.ts`)
} else {
  console.error(`Usage: npm run bench -- [${names.join('|')}] [ARGS]`)
  process.exitCode = first === '--help' ? 0 : 2
}
