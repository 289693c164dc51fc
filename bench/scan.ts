// `npm run bench -- scan FOLDER`: the scanner alone, on one thread, over a folder's files held in memory.
// The peer is one ripgrep thread counting in the same text as one file. Its time includes starting and reading.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { compilePattern } from '../src/search/pattern/compile.js'
import { Scanner } from '../src/search/scan/scanner.js'

const MAX_BYTES = 64 << 20
const ROUNDS = 9
const PATTERNS = [
  'openWorkspaceFolder',
  'const',
  '(?i)timeout',
  '(?i)session',
  'TODO|FIXME|XXX|HACK',
  String.raw`\bstate\b`,
  String.raw`function\s+\w+Handler`,
  '[A-Z]{3}[0-9]{4}[a-z]',
  String.raw`\d{4}-\d{2}-\d{2}`,
  String.raw`\w{9}\s+\w{9}\s+\w{9}`,
  String.raw`\b[A-Z]{12}\b`,
  String.raw`^\s*$`,
  '[a-q][^u-z]{13}[x-z]{2}',
]

/** The folder's text files, in path order up to `MAX_BYTES`, each ending in a line feed. */
function readFiles(folder: string): Buffer[] {
  const paths = execFileSync(rgPath, ['--files', '--sort=path', '-0', folder], { maxBuffer: Infinity })
  const files: Buffer[] = []
  let total = 0
  for (const path of paths.toString().split('\0').filter(Boolean)) {
    const bytes = readFileSync(path)
    if (bytes.includes(0) || bytes[0]! >= 0xef || bytes.at(-1) !== 0x0a) continue
    total += bytes.length
    if (total > MAX_BYTES) break
    files.push(bytes)
  }
  return files
}

function best<Value>(run: () => Value): { ms: number; value: Value } {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const start = performance.now()
    return { value: run(), ms: performance.now() - start }
  })
  return rounds.sort((a, b) => a.ms - b.ms)[0]!
}

function countWithRipgrep(pattern: string, path: string): number {
  return Number(spawnSync(rgPath, ['--no-config', '--no-mmap', '-c', '-e', pattern, path]).stdout)
}

function measure(pattern: string, files: Buffer[], scratch: string): string[] {
  const megabytes = files.reduce((sum, file) => sum + file.length, 0) / 1e6
  const peer = best(() => countWithRipgrep(pattern, join(scratch, 'all')))
  const times = [true, false].map((wasm) => {
    const scanner = new Scanner({ wasm })
    scanner.begin(compilePattern({ pattern }))
    const { ms, value } = best(() => files.reduce((sum, file) => sum + scanner.scanBytes(file), 0))
    if (value !== peer.value) throw new Error(`${pattern}: ${value} lines, but ripgrep counts ${peer.value}`)
    return ms
  })
  const speeds = [...times, peer.ms].map((ms) => (megabytes / ms).toFixed(2))
  return [`\`${pattern.replaceAll('|', '\\|')}\``, String(peer.value), ...speeds]
}

const files = readFiles(process.argv[2] ?? '.')
const scratch = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
try {
  const all = Buffer.concat(files)
  writeFileSync(join(scratch, 'all'), all)
  console.log(`${files.length} files, ${(all.length / 1e6).toFixed(0)} MB; GB/s, best of ${ROUNDS}\n`)
  console.log('| Pattern | Lines | WASM | Plain JS | ripgrep |\n|---|--:|--:|--:|--:|')
  for (const pattern of PATTERNS) console.log(`| ${measure(pattern, files, scratch).join(' | ')} |`)
} finally {
  rmSync(scratch, { recursive: true })
}
