import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { writeAtomically } from '../../base/atomic-write.js'
import { packageFile } from '../../base/package.js'
import { runProgram } from './program.js'

/** Copies the files that ship. The manifest loses its scripts, so that packing and installing build nothing. */
function stage(folder: string): void {
  const root = dirname(packageFile())
  const { scripts: _scripts, devDependencies: _dev, ...manifest } = JSON.parse(readFileSync(packageFile(), 'utf8'))
  for (const entry of [...manifest.files, 'LICENSE', 'README.md']) {
    if (existsSync(join(root, entry))) cpSync(join(root, entry), join(folder, entry), { recursive: true })
  }
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2))
}

function digestOf(folder: string): string {
  const hash = createHash('sha256')
  for (const entry of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    if (statSync(join(folder, entry)).isFile()) hash.update(entry).update(readFileSync(join(folder, entry)))
  }
  return hash.digest('hex').slice(0, 12)
}

/**
 * Packs the running copy of Winnow into `destination` and returns the tarball's path. The name follows the content,
 * because pnpm trusts its cache for a path that it has seen.
 */
export async function packSelf(destination: string): Promise<string> {
  const staging = mkdtempSync(join(tmpdir(), 'winnow-pack-'))
  try {
    stage(staging)
    const tarball = join(destination, `agent-winnow-${digestOf(staging)}.tgz`)
    if (existsSync(tarball)) return tarball
    const missing =
      'npm is not on PATH, and Winnow needs it to pack itself. Install npm, or pass a tarball with --from.'
    const { exitCode, output } = await runProgram('npm', ['pack', '--loglevel=error'], missing, staging)
    const packed = readdirSync(staging).find((entry) => entry.endsWith('.tgz'))
    if (exitCode !== 0 || !packed) throw new Error(`npm pack failed:\n${output}`)
    await writeAtomically(tarball, readFileSync(join(staging, packed)))
    return tarball
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}
