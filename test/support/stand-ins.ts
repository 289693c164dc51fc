import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from './files.js'

/** A folder for `PATH` that holds these shell scripts. */
export function standIns(scripts: Record<string, string>) {
  const folder = tempDir(
    Object.fromEntries(Object.entries(scripts).map(([name, body]) => [name, `#!/bin/sh\n${body}\n`])),
  )
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755)
  return folder
}

/** Speaks rtk's protocols. `rewrite` and `hook` are shell code; any other call runs the named program. */
export function rtkScript({ rewrite = 'exit 1', hook = 'cat >/dev/null' }) {
  return `case "$1" in\nrewrite) ${rewrite};;\nhook) ${hook};;\n*) echo "via rtk"; exec "$@";;\nesac`
}
