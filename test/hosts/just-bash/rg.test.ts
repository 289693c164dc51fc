import { rgPath } from '@vscode/ripgrep'
import { expect, it } from 'vitest'
import { rgCommand } from '../../../src/index.js'
import { run } from '../../harness/process.js'
import { fixtureIn, fixtureOnDisk } from '../../support/workspaces/fixture.js'
import { virtualPackages } from '../../support/workspaces/virtual.js'

const { Bash, InMemoryFs } = await virtualPackages()
const fs = new InMemoryFs()
const bash = new Bash({ fs, cwd: await fixtureIn(fs), customCommands: [rgCommand()] })
const onDisk = fixtureOnDisk()

it.each([
  "rg 'needle with'",
  "rg -n needle -g '*.{ts,md}'",
  "rg -o '~ \\w+' bytes",
  'rg -n -C1 hit context.txt',
  'rg -c needle ./src ../outside.txt',
  'rg --files odd | wc -l',
  'rg needle bytes/no-newline.txt bytes/latin1.txt | wc -c',
  "printf 'één\\ntwo\\n' | rg -n 'é+'",
  'cat context.txt | rg -c hit - a.txt',
  'cd src && rg -l needle',
  "rg -v -N 'needle|^.[^e]' README.md",
  'rg needle nope',
  "rg '('",
])('answers %s as ripgrep does', async (line) => {
  const real = await run('sh', ['-c', `rg() { '${rgPath}' --sort path "$@"; }; { ${line}; } </dev/null`], {
    cwd: onDisk,
  })
  const { stdout, stderr, exitCode } = await bash.exec(line)
  expect({ stdout: stdout.trim(), exitCode, complains: stderr !== '' }).toEqual({
    stdout: real.stdout.trim(),
    exitCode: real.exitCode,
    complains: real.stderr !== '',
  })
})

it("hands a flag that it lacks to just-bash's own rg, and says so", async () => {
  const { stdout, stderr } = await bash.exec('rg --passthru -N capital README.md')
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('Needle with a capital'),
    expect.stringContaining("--passthru is left to just-bash's own rg"),
  ])
})
