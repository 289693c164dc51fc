import { readFileSync } from 'node:fs'

function procNumber(file: string, pattern: RegExp): number {
  return Number(pattern.exec(readFileSync(`/proc/self/${file}`, 'latin1'))?.[1] ?? Infinity)
}

/**
 * The bytes of address space that `ulimit -v` still allows this process, or Infinity. V8 aborts when a reservation is
 * refused, with no error to catch, so large ones have to be avoided beforehand. Only Linux enforces the limit.
 */
export function addressSpaceLeft(): number {
  try {
    const limit = procNumber('limits', /^Max address space\s+(\d+)/m)
    return limit === Infinity ? limit : limit - procNumber('status', /^VmSize:\s+(\d+)/m) * 1024
  } catch {
    return Infinity // There is no /proc.
  }
}
