import { rgPath } from '@vscode/ripgrep'
import { describe, expect, it } from 'vitest'
import { run } from '../harness/process.js'
import { WINNOW_BIN, winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { ON_WINDOWS } from '../support/platform.js'

const cwd = tempDir({
  '.git/HEAD': '',
  '.gitignore': 'build/\n',
  '.hidden': 'needle hidden\n',
  'build/out.js': 'needle ignored\n',
  'a.ts': 'one\nneedle two\nthree\nNeedle four needle\nfive\nsix\nseven\neight\nneedles nine\n--force (x)\n',
  'src/b.py': 'needle\r\nnext\r\n',
  'src/漢字.txt': 'é needle 漢\nlast without a line break',
  'src/latin1.txt': Buffer.from('caf\xe9 needle\n', 'latin1'),
  'data.bin': 'needle\0\n',
  'build/late.log': `early\n${'filler\n'.repeat(10_000)}late\0\nlast\n`,
  'build/long.txt': `${'a'.repeat(1000)}\n`,
})

const real = (args) => run(rgPath, ['--no-config', '--sort=path', '--path-separator=/', ...args], { cwd, input: null })

describe('winnow grep prints what ripgrep prints', () => {
  it.concurrent.for([
    'needle',
    '-n -i needle',
    '-nS Needle',
    '-i -s -w needle',
    '-F (x)',
    '-e --force -e last',
    '-g *.ts -g *.py -g !src needle',
    '-t py -tts needle',
    '-n -C1 needle',
    '-A2 -B 1 needle',
    '-C2 -A0 -n --heading needle',
    '-l needle',
    '-c needle',
    '-c needle a.ts',
    '-n needle a.ts',
    '-H needle a.ts',
    '-n needle ./src a.ts missing',
    '--hidden --no-ignore needle',
    '-uu -l needle',
    '-o -n n\\w+',
    '-m1 needle',
    '-m1 -A2 -n -i needle',
    '-m1 needle a.ts a.ts',
    '-m0 -l needle',
    '-c -o -i needle',
    '-o -n x* a.ts',
    '-o a.*z|a build/long.txt',
    '-q needle',
    '-q -l needle',
    '-q --files',
    '--no-ignore -u -l needle',
    '-g=*.py -A=1 -e=needle',
    'needle ',
    'early|last build/late.log',
    'early|late build/late.log',
    '-I --heading needle',
    '--color=always e a.ts',
    'needle data.bin',
    '--files',
    '--files -t py',
    '--color=always --heading -n -C1 -i needle',
    '--color always -c needle',
    '-U -n -r <$2|$1> (two)\\n(\\w+)',
    '-vx -T py -M 8 --iglob *.TS --max-depth 1 five',
    '-a --count-matches e',
    'a\\nb',
    '-A 99999 -n i build/late.log -a',
    'absent',
    '-g *.none needle',
    '(',
    '-t nope needle',
  ])('%s', async (line, { skip }) => {
    skip(ON_WINDOWS && line.includes('always'), "ripgrep's colours differ there")
    const args = line.split(' ')
    const [ours, theirs] = await Promise.all([winnow(['grep', ...args], { cwd }), real(args)])
    expect(ours.stdoutBytes.toString('latin1')).toBe(theirs.stdoutBytes.toString('latin1'))
    expect(ours.exitCode).toBe(theirs.exitCode)
    expect(ours.stderr === '').toBe(theirs.stderr === '')
  })
})

it('prints every match, as text or JSON, and stops quietly when the reader does', async () => {
  const big = tempDir(
    Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`${index}.txt`, 'hit\n'.repeat(1000)])),
  )
  expect((await winnow(['grep', 'hit'], { cwd: big })).stdout.split('\n')).toHaveLength(60_001)
  const { matches, total } = JSON.parse((await winnow(['grep', '--json', 'hit'], { cwd: big })).stdout)
  expect([matches.length, total]).toEqual([60_000, 60_000])
  if (ON_WINDOWS) return
  const piped = await run('sh', ['-c', '"$0" "$1" grep hit | head -1', process.execPath, WINNOW_BIN], { cwd: big })
  expect(piped).toMatchObject({ stdout: '0.txt:hit\n', stderr: '' })
})

it('shows nothing of a binary file, however much of it matches', async () => {
  const folder = tempDir({ core: `\0\n${`hit${'.'.repeat(1000)}\n`.repeat(9000)}` })
  const { stdout } = await winnow(['grep', 'hit', 'core'], { cwd: folder })
  expect(stdout.slice(0, 200)).toBe('binary file matches (found "\\0" byte around offset 0)\n')
})

it('searches the folder when stdin is a pipe, unless the path is -', async () => {
  expect((await winnow(['grep', 'two'], { cwd, input: 'piped two\n' })).stdout).toBe('a.ts:needle two\n')
})

it('says that -uuu does not reach binary files', async () => {
  expect((await winnow(['grep', '-uuu', 'needle'], { cwd })).stderr).toContain('-uuu acts as -uu')
})

it.runIf(process.platform === 'linux')('gives the true reason why a path cannot be reached', async () => {
  expect((await winnow(['grep', 'needle', 'x'.repeat(300)], { cwd })).stderr).toMatch(/x: name too long/)
})

it.runIf(process.platform === 'linux').each([
  ['echo x | "$0" "$1" grep x /dev/stdin', '/dev/stdin: not a regular file'],
  ['rmdir "$PWD" && "$0" "$1" grep x', 'The working folder no longer exists'],
])('explains the failure of %s', async (script, message) => {
  const result = await run('sh', ['-c', script, process.execPath, WINNOW_BIN], { cwd: tempDir() })
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
})

it.skipIf(ON_WINDOWS)('uses colours, headings and line numbers on a terminal', async () => {
  const command = `'${process.execPath}' '${WINNOW_BIN}' grep two`
  const args = process.platform === 'linux' ? ['-qec', command, '/dev/null'] : ['-q', '/dev/null', 'sh', '-c', command]
  const { stdout } = await run('script', args, { cwd, env: { PATH: process.env.PATH, TERM: 'xterm' } })
  expect(stdout.replaceAll('\r', '')).toContain((await real(['--color=always', '--heading', '-n', 'two'])).stdout)
})

it.each([
  [['grep'], 'give a pattern'],
  [['grep', '-P', 'x'], '-P is not a flag here'],
  [['grep', 'a\\nb'], 'add -U'],
  [['grep', '-A', 'x', 'y'], '-A takes a whole number'],
  [['grep', 'x', '-g'], '-g needs a value'],
  [['glob', 'a.ts', 'b.ts', 'c.ts'], 'quote it'],
  [['glob', '*', '--sort', 'size'], '--sort takes path or modified'],
  [['gerp'], 'Did you mean "grep"'],
])('explains the mistake in %j', async (args, message) => {
  expect(await winnow(args, { cwd })).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  })
})

it('winnow glob lists what rg --files does', async () => {
  expect((await winnow(['glob', '*.{js,txt}', '--no-ignore'], { cwd })).stdout).toBe(
    (await real(['--files', '--no-ignore', '-g', '*.{js,txt}'])).stdout,
  )
  expect(JSON.parse((await winnow(['glob', '*.txt', 'src', '--limit', '1', '--json'], { cwd })).stdout)).toEqual({
    paths: ['src/latin1.txt'],
    total: 2,
    skipped: [],
  })
  expect((await winnow(['glob', '*.none'], { cwd })).exitCode).toBe(1)
})
