// The user's rules for a folder, for hosts that give Winnow no place in the conversation. A folder's file is a journal
// that is only appended to, and a removal names the rule's text and not its number, so writers need no lock.
// Hooks import this file directly and pay for each module: it must not import settings or the rest of `memory`.
import { appendFileSync, existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { contentId } from '../base/content-id.js'
import { type Rule, renderRules } from './rules.js'

export interface ProjectRule extends Rule {
  /** The rule holds in this folder and below it. */
  folder: string
}

type Change = { add: string } | { remove: string }

const FORMAT_VERSION = 1

function journalOf(home: string, folder: string): string {
  return join(home, 'rules', `${contentId(folder)}.jsonl`)
}

/** `folder` with links resolved, then each folder above it. */
function lineage(folder: string): string[] {
  const folders = [existsSync(folder) ? realpathSync.native(folder) : resolve(folder)]
  for (let last = folders[0]!; dirname(last) !== last; last = dirname(last)) folders.push(dirname(last))
  return folders
}

function parseLine(line: string): { v?: unknown; add?: unknown; remove?: unknown } {
  try {
    return Object(JSON.parse(line))
  } catch {
    return {} // A blank line, or what a killed writer left.
  }
}

function linesOf(path: string): string[] {
  try {
    return readFileSync(path, 'utf8').split('\n')
  } catch (cause) {
    const reason = (cause as Error).message
    throw new Error(`The rules in ${path} cannot be read (${reason}). Repair or delete that file.`, { cause })
  }
}

function readJournal(home: string, folder: string): ProjectRule[] {
  const path = journalOf(home, folder)
  if (!existsSync(path)) return []
  const texts = new Set<string>()
  for (const { v, add, remove } of linesOf(path).map((line) => parseLine(line.trim()))) {
    if (typeof v === 'number' && v > FORMAT_VERSION) {
      throw new Error(`${path} was written by a newer Winnow (format ${v}). Update Winnow to use these rules.`)
    }
    if (typeof add === 'string') texts.add(add)
    if (typeof remove === 'string') texts.delete(remove)
  }
  return [...texts].map((text) => ({ text, by: 'user', folder }))
}

/** For a linked git worktree, the main one, or the repository itself if that is bare. Any other root is its own. */
function mainWorktree(root: string): string {
  try {
    const gitDir = resolve(root, /^gitdir: (.*)/.exec(readFileSync(join(root, '.git'), 'utf8'))![1]!)
    const common = realpathSync.native(resolve(gitDir, readFileSync(join(gitDir, 'commondir'), 'utf8').trim()))
    return basename(common) === '.git' ? dirname(common) : common
  } catch {
    return root // `.git` is a folder, or belongs to a submodule.
  }
}

/**
 * Where a new rule for `folder` is kept: the root of its repository, which all worktrees share, or else `folder`.
 * A repository of dotfiles does not count.
 */
export function projectFolder(folder: string): string {
  const folders = lineage(folder)
  const userHome = lineage(homedir())
  const root = folders.find((path) => !userHome.includes(path) && existsSync(join(path, '.git')))
  if (!root) return folders[0]!
  const main = mainWorktree(root)
  return userHome.includes(main) ? root : main
}

/** The rules that hold in `folder`, from the outermost folder inwards: first its project's, then those of its own path. */
export function readProjectRules(home: string, folder: string): ProjectRule[] {
  const folders = [projectFolder(folder), folder].flatMap((path) => lineage(path).reverse())
  return [...new Set(folders)].flatMap((path) => readJournal(home, path))
}

/** `folder` is a real path, as `projectFolder` and `readProjectRules` give it. */
export function changeProjectRules(home: string, folder: string, change: Change): void {
  const path = journalOf(home, folder)
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    // The line break comes first, so that a torn record cannot spoil the next.
    appendFileSync(path, `\n${JSON.stringify({ v: FORMAT_VERSION, folder, ...change })}`, { mode: 0o600 })
  } catch (cause) {
    // On a read-only disk, Node reports a folder that it cannot make as missing.
    const advice = 'Check that the disk is writable and has room.'
    throw new Error(`The change was not saved in ${path} (${(cause as Error).message}). ${advice}`, { cause })
  }
}

/** The `<pinned_rules>` block for a session in `folder`, or undefined if no rule holds there. */
export function projectRulesText(home: string, folder: string): string | undefined {
  const rules = readProjectRules(home, folder)
  return rules.length === 0 ? undefined : renderRules(rules)
}
