// The public declarations of release 0.1.0, in one file and without comments. Never change it.
export interface CatalogTool { name: string; description?: string; inputSchema?: unknown; }
export interface ToolSearchOptions { limit?: number; }
export interface ToolMatch<T> { tool: T; named: boolean; score: number; nameShare: number; }
export interface ToolIndex<T extends CatalogTool = CatalogTool> { search(query: string, options?: ToolSearchOptions): T[]; rank(query: string, options?: ToolSearchOptions): ToolMatch<T>[]; }
export declare function createToolIndex<T extends CatalogTool>(catalog: readonly T[]): ToolIndex<T>;
export interface CondenseInput { command?: string | undefined; exitCode?: number | null | undefined; output: string | Uint8Array; }
export interface Condensed { text: string; id?: string; }
interface CondenseHooks { revise?(lines: Line[], count: number): void; wanted?(raw: string): boolean; }
export declare function condense({ command, exitCode, output }: CondenseInput, hooks?: CondenseHooks): Condensed;
interface Line { readonly number: number; readonly raw: string; text: string; fate: 'open' | 'keep' | 'cut'; exact: boolean; shortened: boolean; complete: boolean; failure: boolean; digest: string[] | undefined; fields: string[] | undefined; }
export declare const name = "winnow";
export declare function apply(ctx: unknown, config?: unknown): Promise<void>;
interface ExecResult { stdout: string; stderr: string; exitCode: number; stdoutKind?: 'text' | 'bytes'; stdoutEncoding?: 'binary'; }
interface CommandContext { fs: FileSystem; cwd: string; stdin: unknown; signal?: AbortSignal; origCommand?(args: string[]): Promise<ExecResult>; }
export interface JustBashCommand { name: string; execute(args: string[], context: CommandContext): Promise<ExecResult>; }
export declare function rgCommand(): JustBashCommand;
export type SearchErrorCode = 'INVALID_PATTERN' | 'PATH_NOT_FOUND' | 'OUTSIDE_ROOT' | 'ABORTED' | 'LIMIT_EXCEEDED' | 'UNAVAILABLE';
export declare class SearchError extends Error { readonly code: SearchErrorCode; name: string; constructor(code: SearchErrorCode, message: string, options?: ErrorOptions); }
export type OpenOptions = LocalOptions | VirtualOptions | RemoteOptions;
export declare function openWorkspace(options: OpenOptions): Promise<Workspace>;
export interface Query { path?: string; hidden?: boolean; noIgnore?: boolean; limit?: number; offset?: number; signal?: AbortSignal; }
export interface GrepQuery extends Query { pattern: string | string[]; globs?: string[]; types?: string[]; ignoreCase?: boolean; smartCase?: boolean; literal?: boolean; word?: boolean; context?: number; before?: number; after?: number; countByFile?: boolean; rawLines?: boolean; shownLength?: number; }
export interface Match { path: string; lineNumber: number; line: string; before?: string[]; after?: string[]; }
export interface Skipped { path: string; reason: string; }
export interface PassedOver { hidden: string[]; ignored: string[]; }
export interface FileCount { path: string; count: number; }
export interface GrepResult { matches: Match[]; total: number; skipped: Skipped[]; searchedAny: boolean; passedOver?: PassedOver; binaryAt?: number; files?: FileCount[]; }
export interface GlobQuery extends Query { pattern: string; globs?: string[]; types?: string[]; sort?: 'path' | 'modified'; }
export interface PathsResult { paths: string[]; total: number; skipped: Skipped[]; passedOver?: PassedOver; }
export interface WorkspaceStatus { engine: 'local' | 'virtual' | 'remote'; index: 'off' | 'idle' | 'building' | 'ready'; freshness: 'watch' | 'sweep' | 'scan'; reason?: string; files: number; textBytes: number; indexBytes: number; cacheBytes: number; }
export interface Workspace extends Listing { readonly root: string; grep(query: GrepQuery): Promise<GrepResult>; grepStream(query: GrepQuery): AsyncIterable<GrepResult>; glob(query: GlobQuery): Promise<PathsResult>; ready(): Promise<void>; status(): WorkspaceStatus; close(): Promise<void>; }
export interface WorkspaceOptions { root: string; deny?: string[]; allowOutsideRoot?: boolean; }
export interface LocalOptions extends WorkspaceOptions { index?: boolean; freshness?: 'auto' | 'strict'; cacheBytes?: number; maxWatches?: number; maxEntries?: number; }
export type EntryType = 'file' | 'directory';
export interface FindQuery extends Query { pattern: string; type?: EntryType; }
export type LsQuery = Pick<Query, 'path' | 'limit' | 'offset' | 'signal'>;
export interface LsEntry { name: string; type: EntryType; }
export interface LsResult { entries: LsEntry[]; total: number; }
export interface Listing { find(query: FindQuery): Promise<PathsResult>; ls(query?: LsQuery): Promise<LsResult>; }
interface VirtualOptions extends WorkspaceOptions { fs: FileSystem; }
interface RemoteOptions extends WorkspaceOptions { shell: Shell; provision?: boolean; timeoutMs?: number; }
type Flag = boolean | (() => boolean);
interface FileKind { isFile: Flag; isDirectory: Flag; isSymbolicLink?: Flag; }
interface FileStat extends FileKind { mtime?: Date | number; }
export interface FileSystem { readdir(path: string): Promise<string[]>; stat(path: string): Promise<FileStat>; readFileBuffer(path: string): Promise<Uint8Array>; lstat?(path: string): Promise<FileStat>; readlink?(path: string): Promise<string>; readdirWithFileTypes?(path: string): Promise<(FileKind & { name: string; })[]>; }
export interface ExecOptions { timeoutMs: number; signal: AbortSignal; }
export interface Shell { exec(command: string, options: ExecOptions): Promise<{ exitCode: number | null; output: string; }>; upload(path: string, bytes: Uint8Array): Promise<void>; }
export interface DaytonaSandbox { process: { executeCommand(command: string, cwd?: string, env?: Record<string, string>, timeoutSeconds?: number): Promise<{ exitCode: number; result: string; }>; }; fs: { uploadFile(file: Buffer, path: string): Promise<unknown>; }; }
export declare function daytonaShell(sandbox: DaytonaSandbox): Shell;
export interface VercelSandbox { runCommand(params: { cmd: string; args: string[]; timeoutMs: number; signal: AbortSignal; }): Promise<{ exitCode: number | null; stdout(): Promise<string>; stderr(): Promise<string>; }>; writeFiles(files: { path: string; content: Buffer; }[]): Promise<unknown>; }
export declare function vercelShell(sandbox: VercelSandbox): Shell;
interface E2bResult { exitCode: number; stdout: string; stderr: string; }
export interface E2bSandbox { commands: { run(command: string, options: { timeoutMs: number; signal: AbortSignal; }): Promise<E2bResult>; }; files: { write(path: string, data: ArrayBuffer): Promise<unknown>; }; }
export declare function e2bShell(sandbox: E2bSandbox): Shell;
export interface SshOptions { host: string; port?: number; args?: string[]; }
export interface SshShell extends Shell { close(): Promise<void>; }
export declare function sshShell({ host, port, args }: SshOptions): SshShell;
export type WorkspaceSource = Workspace | ((call: ToolCall) => Workspace | Promise<Workspace>);
export interface ToolDefinition { name: string; description: string; inputSchema: InputSchema; execute(args?: Record<string, unknown>, call?: ToolCall): Promise<ToolResult>; }
export declare function createSearchTools(workspace: WorkspaceSource): ToolDefinition[];
interface InputSchema { type: 'object'; properties: Record<string, Record<string, unknown>>; required?: string[]; }
interface ToolCall { signal?: AbortSignal; conversation?: string; }
interface ToolResult { text: string; details?: Record<string, unknown>; }
export {};
