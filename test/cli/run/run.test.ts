import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { WINNOW_BIN, winnow } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'

const LOG = serviceLog(100_000)
const node = (source) => ['run', '--', process.execPath, '-e', source]
const ECHO = 'process.stdin.pipe(process.stdout);'

describe('winnow run', () => {
  it('passes stdin and the exit code through, and stores the exact bytes', async () => {
    const input = Buffer.concat([Buffer.from(LOG), Buffer.from([0xff, 0xfe, 0x0d, 0x0a]), Buffer.from('no newline')])
    const { stdout, exitCode } = await winnow(node(`${ECHO} process.exitCode = 2`), { input })
    expect(exitCode).toBe(2)
    expect(stdout).toContain(LOG_ERROR)
    expect(stdout.length).toBeLessThan(3000)
    expect((await winnow(['recall', recallId(stdout)])).stdoutBytes.equals(input)).toBe(true)
  })

  it('leaves small output on its own streams, and flags after the program to the program', async () => {
    const script = 'console.log(process.argv.slice(1).join()); console.error("e")'
    const result = await winnow(['run', process.execPath, '-e', script, '--', '--json', '--help', 'a b'])
    expect(result).toMatchObject({ stdout: '--json,--help,a b\n', stderr: 'e\n', exitCode: 0 })
  })

  it('never lets stderr break into a line of stdout', async () => {
    const script = `process.stdout.write('half'); setTimeout(() => console.error('e'), 50); setTimeout(() => console.log(' line'), 100)`
    const { stdout } = await winnow(['run', '--json', ...node(script).slice(1)])
    expect(JSON.parse(stdout)).toEqual({ text: 'e\nhalf line\n', exitCode: 0, signal: null })
  })

  it('reports a missing program with 127, and one that cannot start with 126', async () => {
    const missing = await winnow(['run', '--', 'no-such-program --flag'])
    expect(missing.exitCode).toBe(127)
    expect(missing.stderr).toMatch(/command not found.*sh -c/)
    expect((await winnow(['run', '--', join(tempDir({ plain: '' }), 'plain')])).exitCode).toBe(126)
    expect(await winnow(['run'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('name a program') })
  })

  it.skipIf(process.platform === 'win32')(
    'forwards a signal, prints what came before it, and ends by the same signal',
    async () => {
      const ready = join(tempDir(), 'ready')
      const script = `console.log('before'); fs.writeFileSync(${JSON.stringify(ready)}, ''); setTimeout(() => {}, 20000)`
      const child = spawn(process.execPath, [WINNOW_BIN, ...node(script)])
      const stdout = child.stdout.toArray()
      await vi.waitUntil(() => existsSync(ready), 20_000)
      child.kill('SIGTERM')
      expect(await once(child, 'close')).toEqual([null, 'SIGTERM'])
      expect((await stdout).join('')).toBe('before\n')
    },
  )

  it('keeps the exit code and stdout when the reader of stderr has gone', async () => {
    const child = spawn(process.execPath, [
      WINNOW_BIN,
      ...node('console.error("e"); console.log("o"); process.exitCode = 7'),
    ])
    child.stderr.destroy()
    const stdout = child.stdout.toArray()
    expect(await once(child, 'close')).toEqual([7, null])
    expect((await stdout).join('')).toBe('o\n')
  })

  it('says why it prints everything if the store cannot be written', async () => {
    const unwritable = await winnow(node(ECHO), { input: LOG, env: { WINNOW_HOME: tempDir({ recall: 'a file' }) } })
    expect(unwritable.stdout).toBe(LOG)
    expect(unwritable.stderr).toContain('left whole')
  })
})

describe('winnow condense', () => {
  it('condenses stdin, and a second pass changes nothing', async () => {
    const args = ['condense', '--command', './serve', '--exit-code', '1']
    const { text, id } = JSON.parse((await winnow([...args, '--json'], { input: LOG })).stdout)
    expect(text).toContain(LOG_ERROR)
    expect((await winnow(['recall', id])).stdout).toBe(LOG)
    expect(await winnow(args, { input: text })).toMatchObject({ stdout: text, exitCode: 0 })
  })

  it.each([
    ['LE', Buffer.from(`\uFEFF${LOG}`, 'utf16le')],
    ['BE', Buffer.from(`\uFEFF${LOG}`, 'utf16le').swap16()],
  ])('reads UTF-16 %s after a byte order mark, and stores it exact', async (_order, input) => {
    const [{ stdout }, plain] = await Promise.all([winnow(node(ECHO), { input }), winnow(node(ECHO), { input: LOG })])
    const id = recallId(stdout)
    expect(stdout).toBe(plain.stdout.replace(recallId(plain.stdout)!, id!))
    expect((await winnow(['recall', id])).stdoutBytes.equals(input)).toBe(true)
    expect((await winnow(['recall', id, '--grep', 'fk_account'])).stdout).toBe(`477:${LOG_ERROR}\n`)
  })

  it('says that bytes of another encoding were replaced, and stores them exact', async () => {
    const input = Buffer.from(LOG, 'latin1')
    const { stdout } = await winnow(['condense'], { input })
    expect(stdout).toContain('bytes that are not UTF-8 were replaced')
    expect((await winnow(['recall', recallId(stdout)])).stdoutBytes.equals(input)).toBe(true)
  })

  it('takes empty input, and refuses an exit code that is no number', async () => {
    expect(await winnow(['condense'], { input: '' })).toMatchObject({ stdout: '', exitCode: 0 })
    expect(await winnow(['condense', '--exit-code', '-1'], { input: 'a' })).toMatchObject({ stdout: 'a', exitCode: 0 })
    expect((await winnow(['condense', '--exit-code', 'x'])).stderr).toContain('--exit-code takes a number')
  })
})

it('winnow explain takes a command without quotes, and says which output stays exact', async () => {
  const explained = async (...args) => JSON.parse((await winnow(['explain', ...args])).stdout)
  expect(await explained('--json', 'winnow', 'grep', 'a')).toMatchObject({
    command: 'winnow grep a',
    condense: { applied: false },
  })
  expect((await explained('cat app.log', '--json')).condense.applied).toBe(true)
})

it.each(['help help', 'help -h', '--help --help'])('winnow %s prints the help', async (line) => {
  expect(await winnow(line.split(' '))).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('winnow COMMAND'),
  })
})
