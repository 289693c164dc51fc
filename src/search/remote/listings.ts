import { quote } from '../../base/quote.js'
import { SearchError } from '../errors.js'
import type { CheckedFind } from '../listing/find-query.js'
import { lsPage } from '../listing/ls-query.js'
import type { CheckedGlob, CheckedQuery } from '../query.js'
import { fromBytePath } from '../select/byte-path.js'
import { notAFolder } from '../tree/place.js'
import type { LsResult, PathsResult } from '../types.js'
import { unavailable } from './channel.js'
import { percentDecode } from './frame.js'
import { globRegex } from './glob-regex.js'
import { pieceBytes } from './json-text.js'
import { readNotes, readPage } from './outcome.js'
import { AWK_FILES, AWK_VERDICTS, listFiles, pagedScript, type RemoteQuery, ripgrep, targetOf } from './scripts.js'

const AWK_TOTAL = 'END { print "=" total + 0; exit total ? 0 : 3 }'

const AWK_GLOB = `${AWK_FILES}
function listed(path) { if (total++ >= first && total <= last) print path }
${AWK_TOTAL}`

export function remoteGlob(query: CheckedGlob): RemoteQuery<PathsResult> {
  return {
    path: query.path,
    script: pagedScript(listFiles(query.selection, [`--sort=${query.sort}`]), AWK_GLOB, query, {}),
    read(answer, place) {
      const { records, total } = readPage(answer)
      const cut = targetOf(query.path).length
      const paths = records.map((piece) => fromBytePath(place.label + pieceBytes(piece).slice(0, -1).slice(cut)))
      return { paths, total, ...readNotes(answer, place, query) }
    },
  }
}

/**
 * A type matches no folder, and is asked after the ignore files, so its verdict marks what is not a folder. A lone `/`
 * says that nothing was logged, which is right only for an empty folder.
 */
const awkFind = (regex: string): string => `${AWK_VERDICTS}
function judged(path, taken, why,   isFolder, subject) {
  understood = 1
  isFolder = why != "Types"
  if ((isFolder && !taken) || type == (isFolder ? "file" : "directory")) return
  subject = ENVIRON["prefix"] == "" ? path : ENVIRON["prefix"] path
  if (ENVIRON["prefix"] == "") sub("^.*/", "", subject)
  if (plain(fold ? tolower(subject) : subject) !~ ${regex} || denied(path, isFolder)) return
  if (total++ >= first && total <= last) print encode(path, "[^ -~]") (isFolder ? "/" : "")
}
END { if (!understood) print "/" }
${AWK_TOTAL}`

/** Outside a repository, `.gitignore` counts all the same. */
const REQUIRE_GIT = `flags=--no-require-git; above=$base
while [ -n "$above" ]; do above=\${above%/}
  if [ -e "$above/.git" ] || [ -e "$above/.jj" ]; then flags=; break; fi; above=\${above%"\${above##*/}"}
done`

/**
 * `rg --files` lists neither folders nor symlinks, but `--debug` logs each entry that a rule decides. An ignore file of
 * the lowest rank that asks for everything therefore makes it log all that the real ignore files let through.
 */
export function remoteFind(query: CheckedFind): RemoteQuery<PathsResult> {
  const { pattern, selection } = query
  const flags = ['--files', '--debug', '--sort=path', '--ignore-file=/dev/stdin', '--type-add=any:*', '--type=any']
  // To ripgrep, a name that ends in a dot is not hidden.
  const rules = `printf '%s\\n' '!*' ${selection.hidden ? '' : "'.*' '!*.'"}`
  const command = `${rules} | { ${ripgrep(selection, flags)} 2>&1 >/dev/null; status rg; }`
  const variables = { fold: Number(pattern.ignoreCase), type: query.type ?? 'any' }
  return {
    path: query.path,
    script: `[ -d "$target" ] || exit 0
prefix=${quote(fromBytePath(pattern.prefix ?? ''))}; export prefix
${REQUIRE_GIT}
${pagedScript(command, awkFind(globRegex(pattern.tokens)), query, variables)}`,
    read(answer, place) {
      if (!place.base.endsWith('/')) throw notAFolder(query.path)
      const { records, total } = readPage(answer)
      if (records[0] === '/' && answer.fields.get('any')) {
        throw unavailable("find cannot read the log of the sandbox's ripgrep. Use glob, or install ripgrep 14 or 15.")
      }
      const paths = total > 0 ? records.map((record) => fromBytePath(place.label + percentDecode(record))) : []
      return { paths, total, ...readNotes(answer, place, query) }
    },
  }
}

/** A name cannot hold `/`, so that ends each one. A link to nothing fails `-e`, and so does a glob without a match. */
const LS = `[ -d "$target" ] && [ -r "$base" ] && cd "$base" || exit 0
field entries
for name in * .[!.]* ..?*; do
  if [ -d "$name" ]; then printf 'd%s/\\n' "$name"; elif [ -e "$name" ]; then printf 'f%s/\\n' "$name"; fi
done`

/** It needs no ripgrep. The order is the host's locale's, so all the folder's names come back. */
export function remoteLs(query: CheckedQuery): RemoteQuery<LsResult> {
  return {
    path: query.path,
    script: LS,
    read({ fields }, { base, start }) {
      if (!base.endsWith('/')) throw notAFolder(query.path)
      const records = fields.get('entries')?.split('/\n').slice(0, -1)
      if (!records)
        throw new SearchError('UNAVAILABLE', `Cannot read directory: ${fromBytePath(base)}: permission denied`)
      // A glob without a match stands for itself, and there may be a file of just that name.
      const listed = [...new Set(records)].map((record) => ({ name: record.slice(1), isFolder: record[0] === 'd' }))
      return lsPage(listed, start.real, query)
    },
  }
}
