// The deny list for grep, find and ls. An MCP server runs outside its client's read rules, so it needs one of its own.

import { realpathSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { expandHome } from '../../config/home.js'

/** In gitignore syntax, where the last line that matches decides. docs/mcp.md sums it up. */
const SECRETS = [
  '{.env,.env[-._~]*,*.env,.envrc,.dev.vars}',
  '!{.env,.env.*}.{example,sample,template,dist}',
  '!{example,sample,template}.env',
  '{id_rsa,id_dsa,id_ecdsa,id_ed25519,ssh_host_*_key}*',
  '!{id_,ssh_host_}*.pub',
  '*.{pem,key,p8,p12,pfx,ppk,jks,keystore,kdbx,tfstate,tfstate.backup}',
  '{.netrc,_netrc,.npmrc,.pypirc,.pgpass,.my.cnf,.htpasswd,.git-credentials,.vault-token,.s3cfg,.dockercfg,kubeconfig}',
  '{credentials,.credentials,secrets,.secrets}.{json,yml,yaml,toml}',
  '{service-account,service_account,client_secret}*.json',
  'credentials',
  '!credentials/', // A folder of that name is source code.
  '{.ssh,.gnupg,.aws,.azure,.kube}/',
  '**/{.docker/config.json,.config/gcloud,.config/gh/hosts.yml,.codex/auth.json,.claude.json}',
  '**/.git/**/{config,config.worktree}',
]

export interface DenySources {
  /** Globs to hide. */
  deny: string[]
  /** Globs to take off the built-in list. */
  allow: string[]
  /** For a root on this machine: the root, and the files and folders that hold Winnow's own secrets. */
  local?: { root: string; privatePaths: string[] }
}

/** Where the filesystem ignores case, `.ENV` is `.env`. That can differ from folder to folder, so case never counts. */
function anyCase(glob: string): string {
  return glob.replace(/\\.|\[[!^]?\]?[^\]]*\]|[a-z]|[^\0-\x7f]/gisu, (part) => {
    const [lower, upper] = [part.toLowerCase(), part.toUpperCase()]
    if (lower === upper || /^[\\[]/.test(part)) return part
    if (part < '\x80') return `[${lower}${upper}]`
    // A class matches one byte, so a longer letter needs braces. macOS may store its accent separately.
    return `{${[...new Set([part, lower, upper].flatMap((form) => [form, form.normalize('NFD')]))].join()}}`
  })
}

function realOrSame(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return resolve(path) // It does not exist yet, or it is a glob.
  }
}

/** The ways to spell `path` from the root, each with a leading `/`. None if it lies outside. */
function fromRoot(root: string, path: string): string[] {
  const spellings = [relative(root, path), relative(realOrSame(root), realOrSame(path))]
  const inside = spellings.filter((each) => each !== '' && each.split(sep)[0] !== '..' && !isAbsolute(each))
  return [...new Set(inside)].map((each) => `/${each.replaceAll(sep, '/')}`)
}

/** Users write paths too, and gitignore would read `./a`, `~/a` or `/home/me/project/a` as matching nothing. */
function asGlobs(pattern: string, root: string | undefined): string[] {
  if (/^\s*(!|$)/.test(pattern)) {
    const advice = 'To show a file that the built-in list hides, name it in the mcp.allowFiles setting.'
    throw new Error(
      `${JSON.stringify(pattern)} cannot be in a list of files: it is empty or starts with "!". ${advice}`,
    )
  }
  const glob = pattern.trim().replaceAll(sep, '/')
  const path = expandHome(glob)
  return [glob.replace(/^\.\//, '/').replace(/^#/, '\\#'), ...(root && isAbsolute(path) ? fromRoot(root, path) : [])]
}

/** The `deny` option of a workspace. */
export function denyList({ deny, allow, local }: DenySources): string[] {
  const globs = (patterns: string[]): string[] => patterns.flatMap((pattern) => asGlobs(pattern, local?.root))
  const own = local?.privatePaths.flatMap((path) => fromRoot(local.root, path)) ?? []
  return [
    ...SECRETS,
    ...globs(allow).map((glob) => `!${glob}`),
    ...globs(deny),
    ...own.map((path) => path.replace(/[\\*?[\]{} ]/g, '\\$&')),
  ].map(anyCase)
}
