// Finds and reads ignore files without touching a filesystem: each function yields what it wants to know, and a
// driver answers, at once or asynchronously.
import type { BytePath } from './byte-path.js'
import type { GlobState } from './glob-set.js'
import { compileIgnoreFile } from './rules.js'
import { type FolderRules, IgnoreScope } from './scope.js'

/**
 * Yields absolute paths, with symlinks to be followed. The answer is the content of a regular file, `'other'` for
 * anything else that exists (or cannot be read), and `undefined` for nothing.
 */
export type Reading<T> = Generator<BytePath, T, Found>
export type Found = Uint8Array | 'other' | undefined

/** Where git keeps a user's settings: `$HOME` and `$XDG_CONFIG_HOME`. */
export interface GitHome {
  home?: BytePath
  configHome?: BytePath
}

export const REPOSITORY_NAMES = ['.git', '.jj']
const RULE_NAMES = new Set([...REPOSITORY_NAMES, '.gitignore', '.ignore', '.rgignore'])
const ABSOLUTE = /^([A-Za-z]:)?[\\/]/

/** Whether an entry of this name bears on its folder's rules. */
export function isRuleName(name: BytePath): boolean {
  return name.charCodeAt(0) === 0x2e && RULE_NAMES.has(name)
}

function* rulesAt(path: BytePath): Reading<GlobState | undefined> {
  const found = yield path
  return found instanceof Uint8Array ? compileIgnoreFile(found) : undefined
}

function textOf(found: Found): BytePath {
  return found instanceof Uint8Array ? Buffer.from(found).toString('latin1') : ''
}

function firstLine(found: Found): BytePath {
  return textOf(found).split(/\r?\n/, 1)[0]!
}

/** A worktree's `.git` is a file that leads, through `commondir`, to the repository whose `info/exclude` it shares. */
function* excludeRules(folder: BytePath, git: Found, cwd: BytePath): Reading<GlobState | undefined> {
  if (git === 'other') return yield* rulesAt(`${folder}.git/info/exclude`)
  const pointer = firstLine(git)
  if (!pointer.startsWith('gitdir: ')) return undefined
  const from = (base: BytePath, path: BytePath) => (ABSOLUTE.test(path) ? path : base + path)
  const gitDir = from(cwd, pointer.slice('gitdir: '.length))
  const common = firstLine(yield `${gitDir}/commondir`)
  if (common === '') return undefined
  return yield* rulesAt(`${from(common.startsWith('.') ? `${gitDir}/` : cwd, common)}/info/exclude`)
}

/**
 * `folder` and `cwd` (the workspace's root) are absolute and end in `/`. `names` are the folder's entries that pass
 * `isRuleName`, if it has been listed.
 */
export function* readFolderRules(
  folder: BytePath,
  cwd: BytePath,
  names: BytePath[] = [...RULE_NAMES],
): Reading<FolderRules> {
  const git = names.includes('.git') ? yield `${folder}.git` : undefined
  const jj = names.includes('.jj') ? yield `${folder}.jj` : undefined
  const rules: FolderRules = { isRepository: git !== undefined || jj !== undefined }
  if (git) rules.exclude = yield* excludeRules(folder, git, cwd)
  for (const kind of ['rgignore', 'ignore', 'gitignore'] as const)
    if (names.includes(`.${kind}`)) rules[kind] = yield* rulesAt(`${folder}.${kind}`)
  return rules
}

/** The folders from the top of its drive or network share down to `folder`, a real absolute path that ends in `/`. */
export function foldersDownTo(folder: BytePath): { path: BytePath; name: BytePath }[] {
  let path = ''
  return folder.match(/^\/\/[^/]+\/[^/]+\/|[^/]*\//g)!.map((step) => {
    path += step
    return { path, name: step.slice(0, -1) }
  })
}

/** The scope of `folder`, a real absolute path that ends in `/`, from its own ignore files and all its parents'. */
export function* readScope(folder: BytePath, cwd: BytePath): Reading<IgnoreScope> {
  let scope = IgnoreScope.EMPTY
  for (const { path, name } of foldersDownTo(folder)) scope = scope.enter(name, yield* readFolderRules(path, cwd))
  return scope
}

/**
 * The same for `find`, to which `.gitignore` counts even outside a repository, as with `rg --no-require-git`. If none
 * holds `folder`, the whole filesystem is taken for one, and `isAssumed` says that those further down are no boundary.
 */
export function* readFindScope(folder: BytePath, cwd: BytePath): Reading<{ scope: IgnoreScope; isAssumed: boolean }> {
  const folders = foldersDownTo(folder)
  const chain: FolderRules[] = []
  for (const { path } of folders) chain.push(yield* readFolderRules(path, cwd))
  const isAssumed = !chain.some((rules) => rules.isRepository)
  if (isAssumed) chain[0]!.isRepository = true
  return { scope: folders.reduce((outer, { name }, i) => outer.enter(name, chain[i]), IgnoreScope.EMPTY), isAssumed }
}

/** Git's global ignore file, found as ripgrep finds it: by the first `excludesFile` line in any section. */
export function* readGlobalRules({ home, configHome }: GitHome, cwd: BytePath): Reading<GlobState | undefined> {
  const config = configHome || (home && `${home}/.config`)
  for (const file of [home && `${home}/.gitconfig`, config && `${config}/git/config`]) {
    if (!file) continue
    const setting = /^[ \t]*excludesfile\s*=\s*"?\s*([^\t-\r ]+?)[ \t]*"?[ \t\r]*$/im.exec(textOf(yield file))
    if (!setting) continue
    const path = home ? setting[1]!.replaceAll('~', () => home) : setting[1]!
    return yield* rulesAt(ABSOLUTE.test(path) ? path : cwd + path)
  }
  return config ? yield* rulesAt(`${config}/git/ignore`) : undefined
}

export function readNow<T>(reading: Reading<T>, look: (path: BytePath) => Found): T {
  let step = reading.next()
  while (!step.done) step = reading.next(look(step.value))
  return step.value
}
