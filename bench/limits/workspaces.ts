import { writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { openWorkspace, type Shell } from '../../src/index.js'
import { run } from '../../test/harness/process.js'
import type { LimitCase } from '../limits.js'

const env = { ...process.env, PATH: `${dirname(rgPath)}${delimiter}${process.env.PATH}` }

/** Keeps this process busy while the "sandbox" works, since only this process's CPU time is measured. */
const shell: Shell = {
  async exec(command) {
    let spinning = true
    const spin = (): unknown => spinning && setImmediate(spin)
    spin()
    const { exitCode, stdout, stderr } = await run('sh', ['-c', command], { env })
    spinning = false
    return { exitCode, output: stdout + stderr }
  },
  upload: () => Promise.reject(new Error('ripgrep is on PATH.')),
}

async function remoteGrep(root: string, text: string): Promise<() => unknown> {
  writeFileSync(join(root, 'a'), text)
  const workspace = await openWorkspace({ root, shell })
  await workspace.ready()
  return () => workspace.grep({ pattern: 'needle' })
}

export default [
  {
    name: 'A matching line in a remote workspace',
    unit: 'bytes',
    usual: 1_500_000,
    prepare: (size, root) => remoteGrep(root, `needle${'f("a");   '.repeat(size / 10)}`),
  },
  {
    name: 'Matches in one remote line',
    unit: 'matches',
    usual: 50_000,
    prepare: (size, root) => remoteGrep(root, 'needle, '.repeat(size)),
  },
  {
    name: 'Matching lines in a remote workspace',
    unit: 'lines',
    usual: 20_000,
    prepare: (size, root) => remoteGrep(root, 'a needle here\n'.repeat(size)),
  },
  {
    name: 'A folder in a virtual workspace',
    unit: 'files',
    usual: 10_000,
    async prepare(size) {
      const names = Array.from({ length: size }, (_, index) => `file${index}.ts`)
      const bytes = Buffer.from('const needle = 1\n'.repeat(20))
      const fs = {
        readdir: async () => names,
        stat: async (path: string) => ({ isFile: path.endsWith('.ts'), isDirectory: path === '/' }),
        readFileBuffer: async () => bytes,
      }
      const workspace = await openWorkspace({ root: '/', fs })
      return () => Promise.all([workspace.grep({ pattern: 'needle' }), workspace.find({ pattern: '*1.ts' })])
    },
  },
] satisfies LimitCase[]
