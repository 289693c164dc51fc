// Shows that work grows in step with the input: each case in `limits/` runs at its usual size and at ten times that.
// Every measurement has a process of its own, so that its peak memory is its own.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { runOk } from '../test/harness/process.js'

export interface LimitCase {
  name: string
  unit: string
  usual: number
  /** Builds the input, untimed, and returns the work to measure. `scratch` is an empty folder. */
  prepare(size: number, scratch: string): (() => unknown) | Promise<() => unknown>
}

const folder = new URL('./limits/', import.meta.url)
const casesIn = async (file: string): Promise<LimitCase[]> => (await import(new URL(file, folder).href)).default

async function measureHere(file: string, index: number, size: number): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), 'winnow-limits-'))
  process.on('exit', () => rmSync(scratch, { recursive: true }))
  const work = await (await casesIn(file))[index]!.prepare(size, scratch)
  const [cpuBefore, peakBefore] = [process.cpuUsage(), process.resourceUsage().maxRSS]
  await work()
  const { user, system } = process.cpuUsage(cpuBefore)
  console.log(JSON.stringify({ ms: (user + system) / 1000, mb: (process.resourceUsage().maxRSS - peakBefore) / 1024 }))
  process.exit(0)
}

async function measure(file: string, index: number, size: number): Promise<{ ms: number; mb: number }> {
  const args = ['--import', 'tsx', fileURLToPath(import.meta.url), '--measure', file, String(index), String(size)]
  return JSON.parse((await runOk(process.execPath, args)).trim().split('\n').at(-1)!)
}

async function report(files: string[]): Promise<void> {
  console.log('| Input | Usual size | CPU ms | at 10x | Ratio | Added MB | at 10x |\n|---|--:|--:|--:|--:|--:|--:|')
  for (const file of files) {
    for (const [index, { name, unit, usual }] of (await casesIn(file)).entries()) {
      const [small, large] = [await measure(file, index, usual), await measure(file, index, usual * 10)]
      const figures = [
        small.ms.toFixed(0),
        large.ms.toFixed(0),
        (large.ms / small.ms).toFixed(1),
        small.mb.toFixed(0),
        large.mb.toFixed(0),
      ]
      console.log(`| ${name} | ${usual.toLocaleString('en')} ${unit} | ${figures.join(' | ')} |`)
    }
  }
}

const [first, file = '', index, size] = process.argv.slice(2)
if (first === '--measure') await measureHere(file, Number(index), Number(size))
else await report(readdirSync(folder).filter((name) => first === undefined || name === `${first}.ts`))
