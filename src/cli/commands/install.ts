import { changeHost } from '../install/change-host.js'
import { HOST_NAMES } from '../install/hosts.js'

export const help = `Usage: winnow install [HOST] [--dry-run] [--yes] [--direct-shell] [--profile NAME]... [--from TARBALL]

Adds Winnow to a host and shows the change. Run it again to update.
The hosts are ${HOST_NAMES}.
With no host, it finds the agents on this machine, shows what each would get, and asks.

  --dry-run        Show the change without making it
  -y, --yes        With no host: install in all that were found, without asking
  --direct-shell   Codex only: have the model call the shell directly, so that its output can be shortened
  --profile NAME   DSH only: this profile instead of web and headless
  --from TARBALL   DSH only: install this tarball instead of the running copy`

export const run = (args: string[]): Promise<number> => changeHost('install', args)
