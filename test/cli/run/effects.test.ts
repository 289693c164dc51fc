// A command has the same effects with `winnow run` as without it.
import { type StdioOptions, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import { openPipes } from '../../../src/cli/run/pipes.js'
import { unfinishedRuns } from '../../../src/conversation/unfinished.js'
import { openRecallStore } from '../../../src/store/recall.js'
import { run } from '../../harness/process.js'
import { WINNOW_BIN, winnow } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'
import { LOG_ERROR, recallId, serviceLog } from '../../support/logs.js'

const LOG = serviceLog(100_000)
const NUMBERS = Array.from({ length: 200_000 }, (_, n) => `${n + 1}\n`).join('')
const GZIP = gzipSync(NUMBERS)
const RUN = [process.execPath, WINNOW_BIN, 'run', '--']
const onLinux = describe.runIf(process.platform === 'linux')

/** Runs a line of bash in a new folder and home, with `$RUN` for `winnow run --`. */
async function bash(line, files = {}) {
  const [cwd, home] = [tempDir({ log: LOG, ...files }), tempDir()]
  const env = { ...process.env, WINNOW_HOME: home, RUN: RUN.join(' '), WINNOW: RUN.slice(0, 2).join(' ') }
  const result = await run('bash', ['-c', line], { cwd, env, input: null, timeoutMs: 60_000 })
  return { ...result, home, file: (name) => readFileSync(join(cwd, name), 'utf8') }
}

/** Starts `script` under Winnow, as the leader of a process group. */
function started(script) {
  const [cwd, home] = [tempDir({ log: LOG }), tempDir()]
  const env = { ...process.env, WINNOW_HOME: home }
  const child = spawn(RUN[0]!, [...RUN.slice(1), 'sh', '-c', script], { cwd, env, detached: true })
  const seen = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (seen[name] += text))
  const has = (name) => existsSync(join(cwd, name))
  return { child, home, seen, has, closed: once(child, 'close'), file: (name) => readFileSync(join(cwd, name), 'utf8') }
}

const until = (condition) => vi.waitUntil(condition, 30_000)
const isGone = (pid) => !existsSync(`/proc/${pid}`) || / Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))

onLinux('a run that is killed', () => {
  it('has printed small output already, and takes the program with it', async () => {
    const { child, seen, closed, file } = started('echo $$ > pid; echo hi; echo oh >&2; exec sleep 60')
    await until(() => seen.stdout && seen.stderr)
    child.kill('SIGKILL')
    await closed
    expect(seen).toEqual({ stdout: 'hi\n', stderr: 'oh\n' })
    await until(() => isGone(Number(file('pid'))))
  })

  it.concurrent('leaves large output on disk, listed, and named in a note', async () => {
    const { child, home, seen, closed } = started('cat log; echo waiting for the lock; sleep 60')
    await until(() => seen.stderr)
    expect(seen.stderr).toMatch(
      /^\[winnow\] still running after 5 s, at "waiting for the lock"; output so far: recall \w+\n$/,
    )
    expect(unfinishedRuns(home)).toMatchObject([{ running: true }])
    process.kill(-child.pid!, 'SIGKILL')
    await closed
    const [id, whole] = [recallId(seen.stderr), `${LOG}waiting for the lock\n`]
    expect(unfinishedRuns(home)).toMatchObject([{ id, running: false, bytes: Buffer.byteLength(whole) }])
    const env = { WINNOW_HOME: home }
    expect((await winnow(['recall', id], { env })).stdout).toBe(whole)
    expect((await winnow(['recall', '--list'], { env })).stdout).toMatch(
      new RegExp(`recall ${id} .* killed .* cat log;`),
    )
    await winnow(['purge'], { env })
    expect(unfinishedRuns(home)).toEqual([])
  })

  it.concurrent('is not listed if it ended after all, and the id in its note still works', async () => {
    const { child, home, seen, closed } = started('echo building; read _; cat log; read _; exit 1')
    await until(() => seen.stdout)
    child.stdin.write('\n')
    await until(() => seen.stderr)
    child.stdin.end('\n')
    expect(await closed).toEqual([1, null])
    expect(seen.stdout.match(/^building$/gm)).toHaveLength(1)
    expect(seen.stdout).toContain(LOG_ERROR)
    expect(unfinishedRuns(home)).toEqual([])
    for (const id of [recallId(seen.stdout), recallId(seen.stderr)])
      expect(String(await openRecallStore(home).get(id!))).toBe(`building\n${LOG}`)
  })
})

onLinux('winnow run', () => {
  it('passes binary output byte for byte, and so does winnow condense', async () => {
    const paths = NUMBERS.slice(0, 9000).replace(/(\d+)\n/g, './src/file-$1.ts\0')
    const files = {
      gz: GZIP,
      paths,
      late: Buffer.concat([Buffer.from(LOG), GZIP]),
      marked: Buffer.concat([Buffer.from([0xff, 0xfe]), GZIP]),
    }
    const each = 'for f in gz paths late marked; do $RUN sh -c "echo note >&2; dd status=none if=$f" | cmp - $f; done'
    expect(await bash(`${each}; $WINNOW condense < gz | cmp - gz`, files)).toMatchObject({
      stdout: '',
      stderr: 'note\n'.repeat(4),
    })
    const { stdout } = await winnow(['condense', '--json'], { input: GZIP })
    expect(Buffer.from(JSON.parse(stdout).base64, 'base64').equals(GZIP)).toBe(true)
  })

  it('still condenses a log with a stray NUL', async () => {
    const { stdout } = await winnow(['condense'], { input: `\0${LOG}\0\0${LOG}` })
    expect(stdout.length).toBeLessThan(5000)
  })

  it('returns while a background process lives on, whose output still arrives, even after a hang-up', async () => {
    const server = `(trap '' HUP; until [ -e stop ]; do echo tick; sleep .05; done; echo bye; echo bye >&2) &`
    const { child, seen, closed, has } = started(`pwd > /dev/stderr; ${server}`)
    expect(await once(child, 'exit')).toEqual([0, null])
    process.kill(-child.pid!, 'SIGHUP')
    const before = seen.stdout.length
    await until(() => seen.stdout.length > before + 20)
    closeSync(openSync(join(seen.stderr.trim(), 'stop'), 'w'))
    await closed
    expect(has('stop') && seen.stdout).toMatch(/^(tick\n)+bye\n$/)
    expect(seen.stderr).toMatch(/\nbye\n$/)
  })

  it('gives the program /dev/stderr and every inherited descriptor, and none of its own', async () => {
    const script = `'echo x >/dev/stderr; echo x >&3; cat "$0"; cat <&9; ls /proc/$$/fd'`
    const { stdout, stderr, file } = await bash(`$RUN sh -c ${script} <(echo in) 3>f 9<<<here`)
    expect([stderr, file('f')]).toEqual(['x\n', 'x\n'])
    expect(stdout).toMatch(/^in\nhere\n0\n/)
    expect(stdout).toBe((await bash(`sh -c ${script} <(echo in) 3>f 9<<<here`)).stdout)
  })

  it('passes on arguments and variables that are not UTF-8', async () => {
    const words = `$'caf\\xe9 \\'"$(date)\\n\\n' '' é $'\\xef\\xbf\\xbd' 5 6 7 8 9 10 '*'`
    const show = (prefix) => bash(`OLD=$'\\xff=\\'' ${prefix} sh -c 'printf "<%s>" "$OLD" "$0" "$@"; exit 3' ${words}`)
    const [direct, through] = await Promise.all([show(''), show('$RUN')])
    expect(direct.stdoutBytes.toString('latin1')).toContain(`<\xff='><caf\xe9 '"$(date)\n\n><>`)
    expect([through.exitCode, through.stdoutBytes]).toEqual([3, direct.stdoutBytes])
  })

  it("passes on both ends of make's job pipe", async () => {
    const Makefile = 'all:\n\t+@$(RUN) $(MAKE) -s inner\ninner:\n\t@echo $(findstring --jobserver,$(MAKEFLAGS))\n'
    expect(await bash('make -j2', { Makefile })).toMatchObject({ stdout: '--jobserver\n', stderr: '', exitCode: 0 })
  })

  it('keeps a stream that is thrown away out of the summary, and the summary out of that stream', async () => {
    const { stdout, stderr } = await bash(
      `$RUN sh -c 'cat log; echo FATAL noise >&2' 2>/dev/null; $RUN sh -c 'cat log >&2' >/dev/null`,
    )
    expect(stdout).not.toContain('noise')
    for (const text of [stdout, stderr]) expect(text).toMatch(/ERROR payment-worker.*recall/s)
  })

  it('lets the program learn that its reader has gone, and reports a full disk', async () => {
    const gone = await bash(
      `$RUN sh -c 'while echo y >/dev/stdout; do sleep .1; done' | head -1; echo \${PIPESTATUS[0]}`,
    )
    expect(gone.stdout).toBe('y\n141\n')
    expect(await bash('$RUN echo x >/dev/full')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('ENOSPC'),
    })
  })

  it.each([
    ['to Winnow alone', '', 1],
    ['to its group', '', -1],
    ['to its group, which the program has left', 'setsid', -1],
  ])('delivers a signal once when it is sent %s', async (_name, launcher, sign) => {
    const count = `n=0; process.on('SIGINT', () => n++); process.on('SIGUSR2', () => setTimeout(() => process.exit(n), 100))`
    const script = `${count}; fs.writeFileSync('ready', ''); setTimeout(() => {}, 30000)`
    const { child, has, closed } = started(`exec ${launcher} ${process.execPath} -e "${script}"`)
    await until(() => has('ready'))
    process.kill(sign * child.pid!, 'SIGINT')
    await new Promise((resolve) => setTimeout(resolve, 100))
    child.kill('SIGUSR2')
    expect(await closed).toEqual([1, null])
  })

  it('gives the output and the exit code under ulimit -v, as the hook does', async () => {
    const big = serviceLog(1_000_000)
    const response = { stdout: big, stderr: '', interrupted: false }
    const event = JSON.stringify({
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_input: { command: './serve' },
      tool_response: response,
    })
    const line = `ulimit -v 1500000; $RUN sh -c './serve; exit 3'; echo "run $?"; $WINNOW hook claude < event; echo "hook $?"`
    const { stdout } = await bash(`chmod +x serve; ${line}`, { big, event, serve: 'cat big' })
    expect(stdout).toMatch(/ERROR payment-worker.*recall \w+\nrun 3\n.*ERROR payment-worker.*hook 0\n$/s)
    expect(stdout.length).toBeLessThan(20_000)
  })

  it('shows a terminal everything as it comes, then the summary, and claims no saving', async () => {
    // The program goes on only when its first line has reached the terminal.
    const serve = 'echo first; cat log; until grep -q first screen; do sleep .05; done'
    const line = 'script -qfec "$RUN sh serve" /dev/null > screen; $WINNOW stats --json'
    const { file, stdout } = await bash(line, { serve })
    const [live, summary] = file('screen').replaceAll('\r\n', '\n').split('\n[winnow] summary:\n')
    expect(live).toBe(`first\n${LOG}`)
    expect(summary).toMatch(/ERROR payment-worker.*recall/s)
    expect(JSON.parse(stdout).features.condense).toMatchObject({ calls: 1, savedTokens: 0 })
  })
})

onLinux('generated commands', () => {
  const place = fc.constantFrom('', '>&2', '>&3', '>&7', '>/dev/stdout', '>/dev/stderr', '>>/dev/fd/3')
  const small = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    fc.string({ unit: 'grapheme', maxLength: 20 }).map((text) => Buffer.from(`${text}\n`)),
  )
  const content = fc.oneof({ arbitrary: small, weight: 5 }, fc.constantFrom('gzip', 'log', 'stdin'))
  const signal = fc.constantFrom('TERM', 'INT', 'HUP', 'KILL', 'PIPE', 'USR1', 'USR2', 'ALRM', 'SEGV', 'ABRT')
  const command = fc.record({
    steps: fc.array(fc.record({ place, content }), { minLength: 1, maxLength: 6 }),
    joined: fc.boolean(),
    late: fc.option(place, { freq: 2 }),
    ending: fc.oneof(
      fc.integer({ min: 0, max: 255 }).map((code) => ({ code })),
      signal.map((own) => ({ own })),
      fc.record({ sent: fc.constantFrom('TERM', 'INT', 'HUP', 'USR1'), trapped: fc.boolean(), group: fc.boolean() }),
    ),
  })

  function scriptOf({ steps, joined, late, ending }) {
    // A log is condensed, and only where both streams are one does its original say what each would have held.
    const source = ({ content }, at) =>
      content === 'stdin' ? '-' : content === 'log' && joined ? 'log' : typeof content === 'string' ? 'gzip' : at
    const lines = steps.map((step, at) => `cat ${source(step, at)} ${step.place}`)
    if (late !== null)
      lines.push(
        `(trap '' TERM INT HUP USR1; : > born; until [ -e ended ]; do sleep .02; done; echo late ${late}) &`,
        'until [ -e born ]; do :; done',
      )
    if ('code' in ending) lines.push(`exit ${ending.code}`)
    else if (ending.own) lines.push(`kill -${ending.own} $$`)
    else lines.push(ending.trapped ? `trap 'echo caught; exit 9' ${ending.sent}` : '', ': > ready; while :; do :; done')
    return `ulimit -c 0\n${lines.join('\n')}`
  }

  async function effects(prefix, generated) {
    const { steps, joined, ending } = generated
    const own = steps.flatMap(({ content }, at) => (typeof content === 'string' ? [] : [[at, content]]))
    const cwd = tempDir({
      ...Object.fromEntries(own),
      log: LOG,
      gzip: GZIP.subarray(0, 100_000),
      script: scriptOf(generated),
    })
    const pipes = await openPipes(joined ? 1 : 2)
    const files = ['three', 'seven'].map((name) => openSync(join(cwd, name), 'a'))
    const stdio: StdioOptions = [
      'pipe',
      pipes[0]!.writer,
      pipes.at(-1)!.writer,
      files[0],
      'ignore',
      'ignore',
      'ignore',
      files[1],
    ]
    const [program, ...args] = [...prefix, 'sh', 'script']
    const child = spawn(program, args, { cwd, stdio, detached: true })
    for (const fd of [...files, ...pipes.map(({ writer }) => writer)]) closeSync(fd)
    child.stdin!.on('error', () => {}).end(Buffer.from('typed\xff', 'latin1'))
    const streams = Promise.all(pipes.map(({ reader }) => reader.toArray()))
    const exited = once(child, 'exit')
    if (ending.sent) {
      await vi.waitUntil(() => existsSync(join(cwd, 'ready')), { timeout: 30_000, interval: 10 })
      process.kill(ending.group ? -child.pid! : child.pid!, `SIG${ending.sent}`)
    }
    const status = await exited
    closeSync(openSync(join(cwd, 'ended'), 'w'))
    const printed = (await streams).map((chunks) => Buffer.concat(chunks).toString('latin1'))
    const [, id, after] = /\[winnow\] [^\n]*recall (\w+)\n((?:late\n)?)$/.exec(printed[0]!) ?? []
    if (id) printed[0] = (await openRecallStore(process.env.WINNOW_HOME!).get(id)).toString('latin1') + after
    return { status, printed, files: ['three', 'seven'].map((name) => readFileSync(join(cwd, name), 'latin1')) }
  }

  it('have the same streams, descriptors, signals and exit code with and without it', async () => {
    const same = fc.asyncProperty(command, async (generated) => {
      const [direct, through] = await Promise.all([effects([], generated), effects(RUN, generated)])
      expect(through).toEqual(direct)
    })
    await fc.assert(same, { seed: 21, numRuns: Number(process.env.RUNS ?? 30), endOnFailure: true })
    expect(unfinishedRuns(process.env.WINNOW_HOME!)).toEqual([])
  })
})
