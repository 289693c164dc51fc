import { changeHost } from '../install/change-host.js'
import { HOST_NAMES } from '../install/hosts.js'

export const help = `Usage: winnow uninstall HOST [--dry-run] [--profile NAME]...

Removes Winnow from a host (${HOST_NAMES}).
Settings and stored originals stay; see "winnow purge".

  --dry-run        Show the change without making it
  --profile NAME   DSH only: this profile instead of every one that has Winnow`

export const run = (args: string[]): Promise<number> => changeHost('uninstall', args)
