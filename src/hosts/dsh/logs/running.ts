// Finds running copies of DSH in the process list, because DSH 0.1 takes no lock on its logs.
import { execFile } from 'node:child_process'
import { readdir, readFile, stat } from 'node:fs/promises'
import { promisify } from 'node:util'

interface Process {
  pid: number
  command: string
}

/** The npm package's command and its script, the wheel's executable, and the desktop app. */
const DSH_COMMANDS = [
  /^(?:\S*node(?:js)?(?: -\S+)* (?:\/.*\/bin\/)?)?(?:\S*[\\/])?dsh(?:\.exe)?(?: |$)/,
  /@deepseek-ai[\\/]dsh[\\/]lib[\\/]bin\.js/,
  /(?:^|[\\/])deepseek-harness-sdk-runtime-\w+-(?:x|arm)64(?:\.exe)?"?(?: |$)/,
  /[\\/]DeepSeek Harness(?:\.exe|\.app\/Contents\/MacOS)/,
]

export function isDshCommand(command: string): boolean {
  return DSH_COMMANDS.some((pattern) => pattern.test(command))
}

/** For Linux. Empty once the process has ended. */
async function commandOf(pid: number): Promise<string> {
  const words = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')
  return words.replaceAll('\0', ' ').trim()
}

async function processes(): Promise<Process[]> {
  if (process.platform === 'linux') {
    const found: Process[] = []
    for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
      found.push({ pid, command: await commandOf(pid) })
    }
    return found
  }
  const script = "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }"
  const [program, ...args] =
    process.platform === 'win32' ? ['powershell.exe', '-NoProfile', '-Command', script] : ['ps', '-Awwo', 'pid=,args=']
  const { stdout } = await promisify(execFile)(program!, args, { maxBuffer: 2 ** 26, windowsHide: true })
  return Array.from(stdout.matchAll(/^\s*(\d+) (.*)$/gm), ([, pid, command]) => ({
    pid: Number(pid),
    command: command!,
  }))
}

/** For Linux: a path to the home of a DSH process, which holds even if that runs in a container. */
async function homeOf(pid: number): Promise<string | undefined> {
  const environment = (await readFile(`/proc/${pid}/environ`, 'utf8')).split('\0')
  const value = (name: string): string | undefined =>
    environment.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1)
  const home = (value('DSH_HOME')?.trim() || '~/.dsh').replace(/^~(?=\/|$)/, () => value('HOME') ?? '~')
  return home.startsWith('~/') ? undefined : `/proc/${pid}/${home.startsWith('/') ? 'root' : 'cwd'}/${home}`
}

/** True also where that cannot be told: outside Linux, and for another user's process. */
async function mayUse(pid: number, home: string): Promise<boolean> {
  if (process.platform !== 'linux') return true
  const ours = await stat(home)
  try {
    const path = await homeOf(pid)
    const theirs = path && (await stat(path))
    if (theirs) return theirs.dev === ours.dev && theirs.ino === ours.ino
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false
  }
  // A process that is ending tells nothing either.
  return isDshCommand(await commandOf(pid))
}

/** The ids of the DSH processes that may be using `home`. Without a home, of all of them. */
export async function runningDsh(home: string | undefined): Promise<number[]> {
  const pids: number[] = []
  for (const { pid, command } of await processes()) {
    if (isDshCommand(command) && (!home || (await mayUse(pid, home)))) pids.push(pid)
  }
  return pids
}
