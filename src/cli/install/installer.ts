export interface InstallOptions {
  /** Show the change and make none. */
  dryRun: boolean
  /** DSH profiles. Empty means the usual ones. */
  profiles: string[]
  /** A tarball to install instead of the running copy. */
  from?: string
  /** Codex: also change its settings so that the model calls the shell directly. */
  directShell?: boolean
  /** Tells the user one thing that is done, or would be. */
  report(line: string): void
}

/** Adds Winnow to one host, or takes it out. Both can be repeated. */
export interface Installer {
  install(options: InstallOptions): Promise<void>
  uninstall(options: InstallOptions): Promise<void>
}
