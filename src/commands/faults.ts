import { configPath } from '../config/file.js'
import { DISABLE_VARIABLE, HOST_CONFIG } from '../config/load.js'
import type { Runtime } from '../conversation/runtime.js'

/** What Winnow has worked around since the host started, except problems with settings, which are read afresh. */
export function faultsSoFar(runtime: Runtime): string[] {
  const sources = [configPath(runtime.home), HOST_CONFIG, DISABLE_VARIABLE]
  return runtime.warnings().filter((line) => !sources.some((source) => line.startsWith(source)))
}
