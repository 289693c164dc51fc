// The parts that the scripts of all remote queries share.

import { quote } from '../../base/quote.js'
import { SearchError } from '../errors.js'
import type { CheckedQuery } from '../query.js'
import { type BytePath, toBytePath } from '../select/byte-path.js'
import type { Selection } from '../select/filter.js'
import type { Boundary } from '../tree/place.js'
import { asFolder, type Located, missing, notFound, settle } from '../tree/place.js'
import type { Answer } from './frame.js'
import { awkGlobs } from './glob-regex.js'
import { AWK_PIECES } from './json-text.js'

/** Stands for `Infinity`, and is a whole number to every awk. */
const HUGE = 2_000_000_000

/** One query in the sandbox. Its script starts in the root, and has the variables of `locateScript`. */
export interface RemoteQuery<Result> {
  path: string | undefined
  script: string
  read(answer: Answer, place: Located): Result
}

/** `-` would be stdin. */
const argumentFor = (path = '.'): string => (path === '-' ? './-' : path)

/** What ripgrep prints before the path of an entry in the folder `path`. */
export function targetOf(path: string | undefined): BytePath {
  return asFolder(toBytePath(argumentFor(path)))
}

export function bounded(count: number): number {
  return Math.min(count, HUGE)
}

/**
 * Finds `path`, and ends the script unless it exists within bounds. It leaves `target` (for ripgrep), `base` (its real
 * path) and `guarded` (as the deny list sees it), which end in `/` for a folder.
 */
export function locateScript({ root, allowOutsideRoot }: Boundary, path: string | undefined): string {
  return `target=${quote(argumentFor(path))}
cd -P ${quote(root)} || exit 0
root=\${PWD%/}/; value root "$root"
case $target in (/*) base=$target;; (*) base=$root$target;; esac
follow() {
  link=$(readlink "$base" && echo x) || exit 1
  case $link in (/*) base=\${link%?x};; (*) base=\${base%/*}/\${link%?x};; esac
}
if [ ! -e "$base" ]; then
  links=0
  until cd -P "$base/" 2>/dev/null; do
    if [ -L "$base" ] && [ $((links += 1)) -le 40 ]; then follow; else base=\${base%/*}; fi
  done
  value nearest "\${PWD%/}/"; exit 0
elif [ -d "$base" ]; then
  target=\${target%/}/
  cd -P "$base" || exit 1; base=\${PWD%/}/
else
  while [ -L "$base" ]; do follow; done
  cd -P "\${base%/*}/" || exit 1; base=\${PWD%/}/\${base##*/}
fi
cd "$root" || exit 1; value base "$base"
case $base in ("$root"*) guarded=\${base#"$root"};; (*) ${allowOutsideRoot ? 'guarded=${base#/}' : 'exit 0'};; esac
export target guarded`
}

export function readPlace({ fields }: Answer, boundary: Boundary, path: string | undefined): Located {
  const [root, base] = [fields.get('root'), fields.get('base')]
  if (root === undefined) throw notFound(boundary.root)
  if (base === undefined) throw missing(boundary, path, { root, base: fields.get('nearest')! })
  return settle(boundary, path, { root, base })
}

/** A ripgrep command. Every value is joined to its flag, so none can be read as a flag itself. */
export function ripgrep(selection: Selection, flags: string[]): string {
  const { globs, types, hidden, noIgnore, follow, maxDepth = Infinity } = selection
  const args = [
    ...flags,
    ...globs.map((glob) => `--glob=${glob}`),
    ...types.map((type) => (type.startsWith('!') ? `--type-not=${type.slice(1)}` : `--type=${type}`)),
    ...(hidden ? ['--hidden'] : []),
    ...(noIgnore ? ['--no-ignore'] : []),
    ...(follow ? ['--follow'] : []),
    ...(maxDepth < HUGE ? [`--max-depth=${maxDepth}`] : []),
  ]
  if (args.some((arg) => arg.includes('\0'))) {
    throw new SearchError('INVALID_PATTERN', 'A pattern or glob for a remote workspace cannot hold a NUL character.')
  }
  return `$limit "$rg" --no-config --no-ignore-messages ${args.map(quote).join(' ')} $flags -- "$target"`
}

/** What every pager can call. `entry(path)` takes what ripgrep printed and gives the path from the target. */
const AWK_LIBRARY = `${AWK_PIECES}
BEGIN { cut = length(ENVIRON["target"]) + 1 }
function entry(path) { return substr(path, cut) }`

/**
 * Reads the log of `rg --debug`, and calls `judged(path, taken, why)` for each entry that a rule decided. A record
 * goes on over several lines if the name does. Error messages go on to stderr.
 */
export const AWK_VERDICTS = String.raw`
record != "" { record = record "\n" $0 }
record == "" && match($0, /^rg: DEBUG[|]ignore::walk[|][^|]*: (ignoring|whitelisting) /) { record = substr($0, RLENGTH + 1) }
record == "" { if ($0 !~ /^rg: DEBUG[|]/) print | "awk 1 >&2"; next }
/[)]$/ && match(record, /: (Ignore|Whitelist)[(]IgnoreMatch[(]/) {
  judged(entry(substr(record, 1, RSTART - 1)), substr(record, RSTART + 2, 1) == "W", substr(record, RSTART + RLENGTH, 5))
  record = ""
}`

/** awk cannot split at NULs, and a name may hold a newline. A second ripgrep turns each name into one line of JSON. */
export function listFiles(selection: Selection, flags: string[]): string {
  return `{ ${ripgrep(selection, ['--files', '--null', ...flags])}; status rg; } |
{ "$rg" --no-config --null-data --encoding=none --json '^' -; status names; }`
}

/** Reads `listFiles`, and calls `listed(piece)` for each path that is not denied. */
export const AWK_FILES = String.raw`
substr($0, 10, 1) == "m" {
  path = piece($0, ",\"lines\":{\"", "\"},\"line_number\":")
  if (!(rules && denied(entry(bytesOf(path)), 0))) listed(path)
}`

const AWK_ANY_FILE = `${AWK_FILES}
function listed(path) { print "yes"; exit }`

/** A few entries of each depth are enough for the host to choose the shallowest. */
const AWK_PASSED_OVER = String.raw`${AWK_VERDICTS}
function judged(path, taken, why,   names, depth) {
  if (taken || why !~ /^(Hidde|Gitig)/ || index(path, "\n") || denied(path, 1)) return
  depth = split(path, names, "/")
  if (depth < 20 && seen[why depth]++ < 12) print substr(why, 1, 1) path
}`

/**
 * Runs `command` through a pager: an awk program that prints the items from `first` up to `last`, then `=` and the
 * total, and exits with 3 if that is 0. An empty answer is then explained by what the walk left out.
 */
export function pagedScript(
  command: string,
  pager: string,
  { selection, offset, limit }: CheckedQuery,
  variables: Record<string, string | number>,
): string {
  const all = { ...variables, first: bounded(offset), last: bounded(offset + limit) }
  const settings = Object.entries(all).map(([name, value]) => `-v ${quote(`${name}=${value}`)}`)
  return `library='${awkGlobs(selection.deny)}${AWK_LIBRARY}'
field page
${command} | $limit awk ${settings.join(' ')} "$library"'${pager}'
case $? in (0) exit 0;; (3) ;; (*) exit 1;; esac
field any
{ ${listFiles(selection, [])} | awk "$library"'${AWK_ANY_FILE}'; } 2>/dev/null
field passed
${ripgrep(selection, ['--files', '--debug', '--sort=path'])} 2>&1 >/dev/null | awk "$library"'${AWK_PASSED_OVER}' 2>/dev/null |
while IFS= read -r line; do
  path=$target\${line#?}; [ -d "$path" ] && [ ! -L "$path" ] && line=$line/; printf '%s\\n' "$line"
done`
}
