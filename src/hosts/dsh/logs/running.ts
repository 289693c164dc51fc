// Finds running copies of DSH in the process list, because DSH 0.1 takes no lock on its logs.
import { execFile } from 'node:child_process'
import { readdir, readFile, readlink, realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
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

async function processes(): Promise<Process[]> {
  if (process.platform === 'linux') {
    const found: Process[] = []
    for (const pid of (await readdir('/proc')).map(Number).filter(Boolean)) {
      const words = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '') // It has ended meanwhile.
      found.push({ pid, command: words.replaceAll('\0', ' ').trim() })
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

/** The home that a DSH process uses. Only Linux tells. */
async function homeOf(pid: number): Promise<string | undefined> {
  try {
    const environment = (await readFile(`/proc/${pid}/environ`, 'utf8')).split('\0')
    const value = (name: string): string | undefined =>
      environment.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1)
    const home = (value('DSH_HOME')?.trim() || '~/.dsh').replace(/^~(?=\/|$)/, () => value('HOME') ?? '~')
    return await realpath(resolve(await readlink(`/proc/${pid}/cwd`), home))
  } catch {
    return undefined
  }
}

/** The ids of the DSH processes that may be using `home`. Without a home, of all of them. */
export async function runningDsh(home: string | undefined): Promise<number[]> {
  const wanted = home && (await realpath(home))
  const pids: number[] = []
  for (const { pid, command } of await processes()) {
    if (isDshCommand(command) && (!wanted || ((await homeOf(pid)) ?? wanted) === wanted)) pids.push(pid)
  }
  return pids
}
