import { changeHost, HOST_NAMES } from '../install/hosts.js'

export const help = `Usage: winnow install HOST [--dry-run] [--profile NAME]... [--from TARBALL]

Adds Winnow to a host (${HOST_NAMES}) and shows the change. Run it again to update.

  --dry-run        Show the change without making it
  --profile NAME   DSH only: this profile instead of web and headless
  --from TARBALL   DSH only: install this tarball instead of the running copy`

export const run = (args: string[]): Promise<number> => changeHost('install', args)
