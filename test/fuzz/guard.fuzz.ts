// Generates a command line and a rewritten form, often a wrong one. If the guard passes it, real bash runs both with
// stand-in programs that only print their arguments, and everything that a consumer can see must be the same.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { guard } from '../../src/rewrite/guard.js'

const FLAGS = '-c advice.statusHints=false'
const PROGRAMS = ['git status', 'git status', 'git log', 'jq .a', 'ls', 'next build', 'next', 'make', '"git" status']
const ARGUMENTS =
  String.raw`a b -x -- '' "" 'a b' "a b" a\ b *.txt '*.txt' \*.txt ?.txt [a].txt {a,b} '{a,b}' {1..2} ~ '~'
  ~/a P=~/a 'P=~/a' P=a:~ a=b $V "$V" '$V' \$V $E "$E" $_ $? $@ $# $- $0 $V$E $'a\tb' $'\x41' $'a\0b' $'\u00e9' $"a" A
  a#b #c \# é 日本 "a\b" 'a\b' a\b "\"" "a"b'c' ! \! $ "$" a$ $[1] $((1)) @(a) a{b {} {a} 2 '2'`
    .match(/(?:\\.|\$'[^']*'|'[^']*'|"(?:\\.|[^"])*"|[^\s'"\\])+/g)
    .concat('${V}', '${V:-x}', '${E:=x}', '"a\nb"', '$(ls)', '`ls`', '<(ls)', '\\\n')
const ENDINGS = ['2>&1', '>out', '>>out', '2>out', '&>out', '>&2', '<a.txt', '<<<a', '2>&1>out', '2 >&1', '{fd}>out']
const JOINTS = ['; ', ' && ', ' || ', ' | ', ' |& ', '\n', ' &&\n', ' # c\n']
const SETUPS = [
  'cd sub',
  'V=z',
  'export V=y',
  'echo $_',
  'git() { echo f; }',
  'exec >out',
  'false',
  'set -f',
  'IFS=x',
  'export PATH',
  '>out',
]
const WRAPPERS = ['{ %; }', '( % )', '! %', 'echo "$(%)"', 'if %; then ls; fi', 'V=1 %', 'command %', 'V=$_ %']

/** Logs its name, arguments, `V` and stdin, and prints whether it was rewritten, which no consumer may ever see. */
const STAND_IN = `#!/bin/sh
name=\${0##*/}; form=plain
if [ "$name" = rtk ]; then form=rewritten; name=$1; shift; [ "$name" = next ] && set -- build "$@"; fi
if [ "$name $1 $2" = "git ${FLAGS}" ]; then form=rewritten; shift 2; fi
if [ "$name $1" = "jq -c" ]; then form=rewritten; shift; fi
record="$name V=$V in \${PWD##*/}"; for word; do record="$record <$word>"; done
while read -r line; do record="$record |$line"; done
printf '%s\\n' "$record" >>"$LOG"
echo "$form"
[ "$name" != make ]
`

const oneOf = (items) => fc.constantFrom(...items)
const rarely = (items) => fc.oneof({ arbitrary: fc.constant(null), weight: 6 }, oneOf(items))

const step = fc.record({
  program: oneOf(PROGRAMS),
  args: fc.array(oneOf(ARGUMENTS), { maxLength: 2 }),
  ending: rarely(ENDINGS),
  wrapper: rarely(WRAPPERS),
  setup: rarely(SETUPS),
  joint: oneOf(JOINTS),
  change: oneOf(['rtk', 'rtk', 'flags', 'none']),
  slip: rarely(['drop', 'add', 'unquote', 'quote', 'reverse', 'ending']),
  extra: oneOf(ARGUMENTS),
})

function rewrittenWords({ program, args, change, slip, extra }) {
  const slips = {
    drop: args.slice(1),
    add: [...args, extra],
    unquote: args.map((arg) => arg.replace(/['"\\]/g, '')),
    quote: args.map((arg) => `'${arg}'`),
    reverse: [...args].reverse(),
  }
  const heads = {
    rtk: `rtk ${program.replace('next build', 'next')}`,
    flags: program.replace(' status', ` ${FLAGS} status`).replace('jq', 'jq -c'),
    none: program,
  }
  return [heads[change], ...(slips[slip] ?? args)]
}

function commandLine(steps, rewrite) {
  const parts = steps.map((step, at) => {
    const words = rewrite ? rewrittenWords(step) : [step.program, ...step.args]
    const text = [...words, rewrite && step.slip === 'ending' ? '' : (step.ending ?? '')].join(' ')
    const wrapped = (step.wrapper ?? '%').replace('%', () => text)
    return `${at > 0 ? step.joint : ''}${step.setup ? `${step.setup}; ` : ''}${wrapped}`
  })
  return parts.join('')
}

function observe(root, command) {
  const cwd = join(root, 'work')
  rmSync(cwd, { recursive: true, force: true })
  mkdirSync(join(cwd, 'sub'), { recursive: true })
  for (const name of ['a.txt', 'b.txt', '../log']) writeFileSync(join(cwd, name), '')
  const env = { PATH: join(root, 'bin'), HOME: root, LOG: join(root, 'log'), V: 'x y', E: '', LANG: 'C.UTF-8' }
  const { status, stdout } = spawnSync('/bin/bash', ['-c', command], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] })
  const written = readdirSync(cwd, { recursive: true }).filter((name) => name.endsWith('out'))
  return JSON.stringify({
    status,
    stdout: stdout.toString().replace(/^rewritten$/gm, 'plain'),
    calls: readFileSync(env.LOG, 'utf8').split('\n').sort(),
    files: written.sort().map((name) => [name, readFileSync(join(cwd, name), 'utf8')]),
  })
}

export default function fuzz(seed: number) {
  const [steps] = fc.sample(fc.array(step, { minLength: 1, maxLength: 3 }), { seed, numRuns: 1, unbiased: true })
  const [original, proposal] = [commandLine(steps, false), commandLine(steps, true)]
  if (!guard(original, proposal).ok) return
  const root = mkdtempSync(join(tmpdir(), 'winnow-fuzz-'))
  try {
    mkdirSync(join(root, 'bin'))
    for (const name of ['git', 'jq', 'ls', 'next', 'make', 'rtk'])
      writeFileSync(join(root, 'bin', name), STAND_IN, { mode: 0o755 })
    // A program that does not read its stdin can end the one before it early, so a difference has to show twice.
    const differences = () => {
      const [before, after] = [observe(root, original), observe(root, proposal)]
      return before === after ? undefined : `${before}\n${after}`
    }
    const found = differences() && differences()
    if (found) throw new Error(`seed ${seed}: the guard passed\n${original}\nas\n${proposal}\n${found}`)
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
}
