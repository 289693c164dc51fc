// Everything that release 0.1.0 offered still works. `data/release-0.1.0` was recorded from its build: never record it
// again. Its home folder is in `store/released-format.test.ts`, and its web route in `hosts/dsh/web.test.ts`.
import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import * as built from '#dist/index.js'
import { ROOT } from '../scripts/paths.js'
import { loadSettings } from '../src/config/load.js'
import { run } from './harness/process.js'
import { WINNOW_BIN } from './support/cli.js'
import { tempDir } from './support/files.js'
import { LOG_ERROR, serviceLog } from './support/logs.js'
import { connect, mock, serversFile } from './support/mcp/client.js'
import { ON_WINDOWS } from './support/platform.js'

const RELEASE = join(ROOT, 'test/data/release-0.1.0')
const recorded = (name) => readFileSync(join(RELEASE, name), 'utf8')
const { files, flags, cases } = JSON.parse(recorded('commands.json'))

describe('the package', () => {
  const exported = (kinds) => [...recorded('index.d.mts').matchAll(new RegExp(`^export (?:${kinds}) (\\w+)(<?)`, 'gm'))]
  const values = exported('declare \\w+').map(([, name]) => name)

  test('has the same entries, and exports every value', () => {
    const { bin, exports, dsh, pi } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
    const entries = [bin.winnow, exports['.'].default, exports['./client'], dsh.bundle.patch, ...pi.extensions]
    expect(entries).toEqual([
      'dist/winnow.js',
      './dist/index.js',
      './dist/client.cjs',
      './cordis.patch.yml',
      './dist/pi.js',
    ])
    expect(entries.filter((path) => !existsSync(join(ROOT, path)))).toEqual([])
    expect(Object.keys(built)).toEqual(expect.arrayContaining(values))
    expect(built.name).toBe('winnow')
  })

  test('has types that take what the old ones took, and give what they gave', async () => {
    const types = exported('interface|type').map(([, name, isGeneric]) => `${name}${isGeneric && '<Old.CatalogTool>'}`)
    const checks = [
      "import type * as Old from './index.mjs'",
      `import * as New from ${JSON.stringify(join(ROOT, 'src/index.js'))}`,
      ...values.map((name) => `New.${name} satisfies typeof Old.${name}`),
      ...types.flatMap((type) => [
        `;(it: Old.${type}): New.${type} => it`,
        `;(it: New.${type}): Old.${type} => it`,
        `;(key: keyof Old.${type}): keyof New.${type} => key`,
      ]),
    ]
    const compilerOptions = { typeRoots: [join(ROOT, 'node_modules/@types')], skipLibCheck: false }
    const cwd = tempDir({
      'index.d.mts': recorded('index.d.mts'),
      'checks.mts': checks.join('\n'),
      'tsconfig.json': JSON.stringify({ extends: join(ROOT, 'tsconfig.json'), compilerOptions, include: ['*.mts'] }),
    })
    expect(await run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd })).toMatchObject({ stdout: '', exitCode: 0 })
  })

  test.each([20_000, 5_000_000])("lets condense's second parameter keep, cut and add lines of %i bytes", (bytes) => {
    const input = { command: './serve', exitCode: 0, output: serviceLog(bytes) }
    const all = input.output.trimEnd().split('\n')
    const routine = all[all.length >> 1]
    const { text, id } = built.condense(input, {
      wanted: (raw) => raw === routine,
      revise(lines, count) {
        const lineOf = (text) => lines.find(({ raw }) => raw === text)
        Object.assign(lineOf(routine), { fate: 'keep', digest: [`one of ${count}`] })
        lineOf(LOG_ERROR).fate = 'cut'
      },
    })
    expect(text).toMatch(new RegExp(`\n${routine}\n.*one of ${all.length}\n`))
    expect(text).not.toContain(LOG_ERROR)
    expect(built.condense(input)).toEqual({ id, text: expect.not.stringContaining(routine) })
  })
})

/** The type of each field, and of a list's first item. */
function shapeOf(value) {
  if (Array.isArray(value)) return value.slice(0, 1).map(shapeOf)
  if (typeof value !== 'object') return typeof value
  return value && Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shapeOf(field)]))
}

describe('the command line', () => {
  test.each(Object.entries(flags))('still lists every flag of %s', async (command, released) => {
    const { help } = await import(`../src/cli/commands/${command}.ts`)
    expect(help.match(/--[a-z-]+/g) ?? []).toEqual(expect.arrayContaining(released))
  })

  test.skipIf(ON_WINDOWS).each(cases)('$line', async ({ line, exitCode, stdout, json, shape }) => {
    const [cwd, HOME] = [tempDir(files), tempDir()]
    const WINNOW_HOME = join(HOME, 'winnow')
    cpSync(join(ROOT, 'test/data/store-v1'), WINNOW_HOME, { recursive: true })
    const env = { PATH: '/usr/bin:/bin', HOME, WINNOW_HOME, NODE: process.execPath, WINNOW_BIN }
    const result = await run('sh', ['-c', `winnow() { "$NODE" "$WINNOW_BIN" "$@"; }; ${line}`], {
      cwd,
      env,
      input: null,
    })
    expect(result.exitCode, result.stderr).toBe(exitCode)
    if (shape) expect(shapeOf(JSON.parse(result.stdout))).toMatchObject(shape)
    else if (json) expect(JSON.parse(result.stdout)).toMatchObject(json)
    else expect(result.stdout).toBe(stdout)
  })
})

test('every setting is still taken as it was written', () => {
  const { settings, problems } = loadSettings({ home: RELEASE, env: {} })
  expect(problems).toEqual([])
  expect(settings).toMatchObject(JSON.parse(recorded('config.json')))
})

test('the MCP server has every tool and argument, and requires no new one', async () => {
  const { client } = await connect(['--servers', serversFile({ a: mock() })])
  const [{ tools }, released] = [await client.listTools(), JSON.parse(recorded('tools.json'))]
  const required = ({ inputSchema }) => inputSchema.required ?? []
  expect(tools).toMatchObject(released)
  expect(tools.map(required)).toEqual(released.map(required))
})
