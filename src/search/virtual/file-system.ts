/** just-bash gives these as values, and Node as methods. */
type Flag = boolean | (() => boolean)

export interface FileKind {
  isFile: Flag
  isDirectory: Flag
  isSymbolicLink?: Flag
}

export interface FileStat extends FileKind {
  mtime?: Date | number
}

/** The part of just-bash's `IFileSystem` that a virtual workspace reads. Paths are absolute, with `/`. */
export interface FileSystem {
  readdir(path: string): Promise<string[]>
  /** Follows symlinks. */
  stat(path: string): Promise<FileStat>
  readFileBuffer(path: string): Promise<Uint8Array>
  /** Without it a symlink looks like what it leads to, and is followed unless that makes a cycle. */
  lstat?(path: string): Promise<FileStat>
  /** Without it a `path` that holds a symlink is refused, since it may lead outside the root. */
  readlink?(path: string): Promise<string>
  /** Saves a call for each entry. */
  readdirWithFileTypes?(path: string): Promise<(FileKind & { name: string })[]>
}
