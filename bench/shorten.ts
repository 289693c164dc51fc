// Shortens a huge log from a spill file, as a host does, and reports the time, the longest stall and the peak memory.
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { createRuntime } from '../src/conversation/runtime.js'

const ERROR = 'ERROR payment-worker: ledger row 48213 violates constraint fk_account'

function writeLog(file: string, bytes: number): void {
  for (let batch = 0; batch === 0 || statSync(file).size < bytes; batch++) {
    const line = (_: unknown, n: number): string => `INFO handled request id=${batch * 1000 + n} in ${n % 40}ms\n`
    appendFileSync(file, Array.from({ length: 1000 }, line).join('') + (batch === 8 ? `${ERROR}\n` : ''))
  }
}

const home = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
try {
  const runtime = createRuntime({ host: 'bench', env: { WINNOW_HOME: home } })
  console.log('| Output | Time | Longest stall | Peak memory | Shown | Error kept |\n|--:|--:|--:|--:|--:|---|')
  for (const mebibytes of [1, 16, 64]) {
    const file = join(home, `${mebibytes}.log`)
    writeLog(file, mebibytes * 2 ** 20)
    const delay = monitorEventLoopDelay({ resolution: 1 })
    delay.enable()
    const started = performance.now()
    const { text = '' } =
      (await runtime
        .conversation(undefined)
        .revise({ kind: 'shell', output: { file, start: 0, end: statSync(file).size } })) ?? {}
    delay.disable()
    const times = [performance.now() - started, delay.max / 1e6].map((ms) => `${Math.round(ms)} ms`).join(' | ')
    const memory = Math.round(process.resourceUsage().maxRSS / 1024)
    console.log(`| ${mebibytes} MiB | ${times} | ${memory} MiB | ${text.length} B | ${text.includes(ERROR)} |`)
  }
} finally {
  rmSync(home, { recursive: true, force: true })
}
