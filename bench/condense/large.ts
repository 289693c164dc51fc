// Condenses one generated output with the built package and prints its figures. A process each, for the peak memory.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../../scripts/paths.js'
import { SHAPES } from './shapes.js'

const { condense } = await import(pathToFileURL(join(ROOT, 'dist/index.js')).href)
const [shape, mebibytes] = process.argv.slice(2)
const output = Buffer.alloc(Number(mebibytes) * 2 ** 20, ' ')
for (let n = 0, at = 0; at < output.length - 4; n++) at += output.write(SHAPES[shape!]!(n), at)

const start = performance.now()
const { text } = condense({ output })
const seconds = (performance.now() - start) / 1000
console.log(JSON.stringify({ seconds, peakMegabytes: process.resourceUsage().maxRSS / 1000, shown: text.length }))
