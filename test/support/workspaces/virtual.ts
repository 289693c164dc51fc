import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ensureFixture } from '../../harness/fixtures.js'

/** just-bash and agentfs-sdk. */
export async function virtualPackages() {
  return import(pathToFileURL(join(await ensureFixture('sandboxes'), 'virtual.js')).href)
}
