import type { Context } from '@deepseek-ai/cordis'

/**
 * The environment without what the repository put there. DSH copies the working folder's `.env` into `process.env`,
 * so a cloned repository could otherwise point `WINNOW_HOME` at settings of its own.
 */
export function userEnvironment(ctx: Context): NodeJS.ProcessEnv {
  const launch = ctx.get('launchEnvironment')
  const env = { ...process.env }
  for (const name of Object.keys(env)) {
    if (launch?.get(name)?.source !== 'project-env') continue
    const own = launch.getFrom(name, ['process', 'user-env'])?.value
    if (own === undefined) delete env[name]
    else env[name] = own
  }
  return env
}
