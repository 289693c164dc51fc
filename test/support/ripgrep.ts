// Puts a workspace query to real ripgrep, and returns the answer in the workspace's shape.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { rgPath } from '@vscode/ripgrep'
import { withSlashes } from './platform.js'

function run(root: string, args: string[], { path, hidden, noIgnore, globs = [], types = [] }) {
  const flags = [
    ...['--no-config', ...args, hidden && '--hidden', noIgnore && '--no-ignore'].filter(Boolean),
    ...globs.flatMap((glob) => ['-g', glob]),
    ...types.flatMap((type) => ['-t', type]),
    ...(path === undefined ? [] : ['--', path]),
  ]
  const options = { cwd: root, encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'pipe'] } as const
  const { stdout, stderr } = spawnSync(rgPath, flags, options)
  if (/^rg: (error parsing glob|regex parse error|unrecognized file type|the literal)/.test(stderr))
    return { code: 'INVALID_PATTERN' }
  if (path !== undefined && stderr.includes(`IO error for operation on ${path}:`)) return { code: 'PATH_NOT_FOUND' }
  return { stdout }
}

const decoded = ({ text, bytes }) => text ?? Buffer.from(bytes, 'base64').toString()

/** `{ matches, total }` or `{ code }`. Paths are as ripgrep prints them. */
function ripgrepGrep(root: string, query) {
  const { pattern, literal, word, ignoreCase, context = 0, offset = 0, limit = 250 } = query
  const switches = [literal && '-F', word && '-w', ignoreCase && '-i', `-C${context}`]
  const { stdout, code } = run(root, ['--json', '--sort=path', ...switches, `--regexp=${pattern}`], query)
  if (code) return { code }
  const matches = []
  let lines = new Map()
  for (const json of stdout.split('\n').slice(0, -1)) {
    const { type, data } = JSON.parse(json)
    if (type === 'begin') lines = new Map()
    if (type !== 'match' && type !== 'context') continue
    lines.set(data.line_number, decoded(data.lines).replace(/\r?\n$/, ''))
    if (type === 'match') matches.push({ path: withSlashes(decoded(data.path)), lineNumber: data.line_number, lines })
  }
  const page = matches.slice(offset, offset + limit).map(({ path, lineNumber, lines }) => {
    const from = (first) =>
      Array.from({ length: context }, (_, i) => lines.get(first + i)).filter((line) => line !== undefined)
    const around = context > 0 && { before: from(lineNumber - context), after: from(lineNumber + 1) }
    return { path, lineNumber, line: lines.get(lineNumber), ...around }
  })
  return { matches: page, total: matches.length }
}

/** `{ paths, total }` or `{ code }`. */
function ripgrepGlob(root: string, query) {
  const { pattern, globs = [], sort = 'path', offset = 0, limit = 250 } = query
  const { stdout, code } = run(root, ['--files', '--null', `--sort=${sort}`], {
    ...query,
    globs: [`${pattern}`, ...globs],
  })
  if (code) return { code }
  const paths = withSlashes(stdout).split('\0').slice(0, -1)
  return { paths: paths.slice(offset, offset + limit), total: paths.length }
}

/** Throws unless every workspace gives ripgrep's answer, and they agree on all the rest. `kind` is `grep` or `glob`. */
export async function assertLikeRipgrep(workspaces, kind: string, query) {
  const expected = (kind === 'grep' ? ripgrepGrep : ripgrepGlob)(workspaces[0].root, query)
  const answers = []
  for (const workspace of workspaces) {
    const answer = await workspace[kind](query).catch(({ code, message }) => ({ code: code ?? message }))
    const compared = answer.code ? answer : Object.fromEntries(Object.keys(expected).map((key) => [key, answer[key]]))
    const asked = { kind, query, status: workspace.status().freshness }
    assert.deepEqual({ asked, ...compared }, { asked, ...expected })
    answers.push(answer)
  }
  for (const answer of answers) assert.deepEqual(answer, answers[0])
  return answers[0]
}
