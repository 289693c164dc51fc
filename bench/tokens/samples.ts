// Text from the root install and the sample outputs. No price was fitted to it, except that the Chinese log and README
// were among the texts for the two prices of Chinese characters.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'

const SAMPLE_LENGTH = 40_000

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8')
const installed = (path: string): string => read(`node_modules/${path}`)
const outputs = (...names: string[]): string =>
  names.map((name) => read(`test/data/outputs/${name}/output.txt`)).join('')

export function heldOutSamples(): [name: string, text: string][] {
  const samples: Record<string, string> = {
    'JavaScript (esbuild)': installed('esbuild/lib/main.js'),
    'TypeScript (AssemblyScript)': installed('assemblyscript/std/assembly/array.ts'),
    'Declarations (React)': installed('@types/react/index.d.ts'),
    'JSON Schema (Biome)': JSON.stringify(JSON.parse(installed('@biomejs/biome/configuration_schema.json'))),
    'JSON Schema (Knip)': installed('knip/schema.json'),
    'Server log': outputs('server-log-buried-error'),
    'Test runs': outputs('pytest-fail-quiet', 'go-test-verbose-fail', 'cargo-test-fail', 'mocha-fail'),
    '`ls -laR`': outputs('ls-laR'),
    '`git log`': outputs('git-log-n20'),
    'Chinese log': outputs('import-log-chinese'),
    'Chinese README (Biome)': installed('@biomejs/biome/README.zh-CN.md'),
    'Model-written Chinese prose': read('bench/tokens/chinese.txt'),
  }
  return Object.entries(samples).map(([name, text]) => [name, text.slice(0, SAMPLE_LENGTH)])
}
